/** Gathers the files that an imported file names. The host reads no disk for this: it says what it lacks, and the caller supplies it. */
import type { ImportPreview, SuiteFile } from '../../api.ts'

export const isPattern = (path: string): boolean => /[*?]|\{.*,.*\}/.test(path)

const WILDCARDS: Record<string, string> = { '**/': '(?:[^/]+/)*', '**': '.*', '*': '[^/]*', '?': '[^/]' }

const expressionOf = (pattern: string): string =>
  pattern.replace(/\*\*\/?|[*?]|\{([^{}]*,[^{}]*)\}|[^\w/]/g, (piece, choices?: string) =>
    choices ? `(?:${choices.split(',').map(expressionOf).join('|')})` : (WILDCARDS[piece] ?? `\\${piece}`),
  )

/** The paths that a path or a glob names, sorted. A glob never matches a hidden file. */
export function matching(wanted: string, paths: readonly string[]): string[] {
  if (!isPattern(wanted)) return paths.includes(wanted) ? [wanted] : []
  const expression = new RegExp(`^${expressionOf(wanted)}$`)
  return paths.filter(path => expression.test(path) && !/(?:^|\/)\./.test(path)).sort()
}

/** Previews until nothing is missing that `find` can give. `find` takes a path or a glob, and gives paths with their texts. */
export async function supplySiblings(
  start: SuiteFile,
  previewOf: (file: SuiteFile) => Promise<ImportPreview>,
  find: (wanted: string) => Promise<[path: string, text: string][]>,
): Promise<{ file: SuiteFile; preview: ImportPreview }> {
  for (let file = start; ;) {
    const preview = await previewOf(file)
    const found: [string, string][] = []
    for (const wanted of preview.missing ?? []) for (const entry of await find(wanted)) found.push(entry)
    if (found.every(([path]) => Object.hasOwn(file.siblings ?? {}, path))) return { file, preview }
    file = { ...file, siblings: { ...file.siblings, ...Object.fromEntries(found) } }
  }
}
