/** Files that a person picked or dropped. None is read until the import asks for it. */
import { matching } from '../../domain/import/supply.ts'

/** By their paths, which start with the folder's name when they came as a folder. */
export type Picked = ReadonlyMap<string, File>

const MAX_DROPPED_FILES = 20_000
const isClutter = (name: string) => name === 'node_modules' || name.startsWith('.')

export const fromInput = (files: FileList | null): Picked =>
  new Map(Array.from(files ?? [], file => [file.webkitRelativePath || file.name, file]))

/** Call it during the event: the browser empties `transfer` afterwards. */
export async function fromDrop(transfer: DataTransfer): Promise<Picked> {
  const picked = new Map(fromInput(transfer.files))
  const entries = Array.from(transfer.items, item => item.webkitGetAsEntry()).filter(
    entry => entry?.isDirectory,
  ) as FileSystemEntry[]
  for (const { name } of entries) picked.delete(name)
  for (const entry of entries) {
    if (picked.size >= MAX_DROPPED_FILES) break
    if (entry.isFile) {
      picked.set(
        entry.fullPath.slice(1),
        await new Promise((...settle) => (entry as FileSystemFileEntry).file(...settle)),
      )
      continue
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader()
    const readMore = () => new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle))
    for (let more = await readMore(); more.length > 0; more = await readMore())
      entries.push(...more.filter(({ name }) => !isClutter(name)))
  }
  return picked
}

/** The files that could be the one to import, the likeliest first. */
export function candidatesIn(picked: Picked): string[] {
  const rank = (path: string) =>
    (/promptfooconfig[^/]*$/.test(path) ? 0 : /\.ya?ml$/i.test(path) ? 100 : 200) + path.split('/').length
  return [...picked.keys()]
    .filter(
      path =>
        picked.size === 1 ||
        (/\.(?:jsonl?|ya?ml|ndjson|[ct]sv)$/i.test(path) && !path.split('/').slice(1).some(isClutter)),
    )
    .sort((a, b) => rank(a) - rank(b) || a.localeCompare(b))
}

/**
 * The files that `main` means by a path or a glob: those in its folder; or else, of those that were added later, the
 * ones in a folder of that name, or in the folder that was added, or with that name and no folder.
 */
export function findPicked(picked: Picked, added: Picked, main: string, wanted: string): [string, File][] {
  const folderOf = (path: string) => path.slice(0, path.lastIndexOf('/') + 1)
  const home = folderOf(main)
  const views: [Picked, (path: string) => string | false][] = [
    [picked, path => path.startsWith(home) && path.slice(home.length)],
    [added, path => path],
    [added, path => path.slice(path.indexOf('/') + 1)],
    // A glob would take every loose file for its own, so only an exact name counts.
    [new Map([...picked, ...added]), path => path === wanted.slice(folderOf(wanted).length) && wanted],
  ]
  for (const [files, rename] of views) {
    const named = new Map(
      Array.from(files).flatMap(([path, file]) => (rename(path) ? [[rename(path) as string, file] as const] : [])),
    )
    const found = matching(wanted, [...named.keys()])
    if (found.length > 0) return found.map(path => [path, named.get(path)!])
  }
  return []
}
