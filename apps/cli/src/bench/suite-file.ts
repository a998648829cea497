/** Suite files named on the command line, and what their import has to say. */
import { globSync, statSync } from 'node:fs'
import { basename, dirname, resolve, sep } from 'node:path'
import { Option } from '@commander-js/extra-typings'
import { FieldMapping, type ImportNotes, type SuiteCommand, type SuiteFile } from '@dsh-works/bench/api'
import { isPattern, supplySiblings } from '@dsh-works/bench/supply'
import { BENCH_LIMITS, parseOrRefuse, WorksError } from '@dsh-works/core'
import { isInside } from '@dsh-works/kit/host/paths'
import { readText, repeatable } from '../input.ts'
import { note } from '../output.ts'
import type { Bench } from './connect.ts'

const SHOWN_COMMANDS = 20

export const mapOption = () =>
  new Option(
    '--map <field=column>',
    `for rows, where the guess is wrong (repeatable); fields: ${Object.keys(FieldMapping.shape).join(', ')}`,
  ).argParser(repeatable)

export const partialOption = () =>
  new Option('--partial', 'score a case on its remaining checks when some cannot be imported; it is skipped otherwise')

function mappingOf(pairs: string[]): FieldMapping {
  const fields = pairs.map(pair => {
    const [field, value = ''] = pair.split(/=(.*)/s)
    return [field, field === 'choices' ? value.split(',') : value]
  })
  return parseOrRefuse(FieldMapping, Object.fromEntries(fields), '--map')
}

export const readSuiteFile = (path: string, { map, partial }: { map?: string[]; partial?: boolean }): SuiteFile => ({
  filename: basename(path),
  text: readText(path, BENCH_LIMITS.fileBytes),
  mapping: map && mappingOf(map),
  partial,
})

/** Only promptfoo's files name others. The rest are spared a second trip to the host. */
const mayNameFiles = (text: string): boolean =>
  /file:\/\/|\$ref|\b(?:prompts|tests|scenarios)["']?\s*:/.test(text) && !/^\W*schemaVersion\b/m.test(text)

/** Adds the files that this one names, from inside its own folder and nowhere else. */
export async function withSiblings(bench: Bench, path: string, file: SuiteFile): Promise<SuiteFile> {
  if (!mayNameFiles(file.text)) return file
  const folder = dirname(resolve(path))
  let bytes = 0
  const find = async (wanted: string) =>
    [wanted, ...(isPattern(wanted) ? globSync(wanted, { cwd: folder }) : [])].flatMap((name): [string, string][] => {
      const sibling = resolve(folder, name)
      const info = statSync(sibling, { throwIfNoEntry: false })
      if (!info?.isFile()) return []
      if (!isInside(folder, sibling)) {
        throw new WorksError(
          'invalid',
          `${path} names ${name}, which leads out of its folder, where an import does not read.`,
        )
      }
      if ((bytes += info.size) > BENCH_LIMITS.fileBytes) {
        throw new WorksError(
          'invalid',
          `The files that ${path} names come to more than ${BENCH_LIMITS.fileBytes / 2 ** 20} MiB.`,
        )
      }
      return [[name.replaceAll(sep, '/'), readText(sibling, BENCH_LIMITS.fileBytes)]]
    })
  return (await supplySiblings(file, sent => bench('benchmark.suites/preview', sent), find)).file
}

export function noteImport({ mapping, warnings }: ImportNotes): void {
  if (mapping)
    note(
      `Read as: ${Object.entries(mapping)
        .map(([field, column]) => `${field}=${String(column)}`)
        .join(' ')}`,
    )
  for (const warning of warnings) note(`Warning: ${warning}`)
}

export function noteCommands(commands: SuiteCommand[], areAllowed: boolean): void {
  if (commands.length === 0) return
  note(
    areAllowed
      ? 'These commands are authorised:'
      : 'Cases with these commands are skipped unless you pass --allow-commands. A command can read your files and use the network.',
  )
  for (const { command, files } of commands.slice(0, SHOWN_COMMANDS)) {
    const names = Object.keys(files).join(', ')
    note(`  $ ${command}${names && `    (with ${names})`}`)
  }
  if (commands.length > SHOWN_COMMANDS) note(`  and ${commands.length - SHOWN_COMMANDS} more`)
}
