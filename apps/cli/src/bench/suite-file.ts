/** Suite files named on the command line, and what their import has to say. */
import { basename } from 'node:path'
import { Option } from '@commander-js/extra-typings'
import { FieldMapping, type ImportNotes, type SuiteCommand, type SuiteFile } from '@dsh-works/bench/api'
import { BENCH_LIMITS, parseOrRefuse } from '@dsh-works/core'
import { readText, repeatable } from '../input.ts'
import { note } from '../output.ts'

const SHOWN_COMMANDS = 20

export const mapOption = () =>
  new Option(
    '--map <field=column>',
    `for rows, in place of the guess (repeatable); fields: ${Object.keys(FieldMapping.shape).join(', ')}`,
  ).argParser(repeatable)

function mappingOf(pairs: string[]): FieldMapping {
  const fields = pairs.map(pair => {
    const [field, value = ''] = pair.split(/=(.*)/s)
    return [field, field === 'choices' ? value.split(',') : value]
  })
  return parseOrRefuse(FieldMapping, Object.fromEntries(fields), '--map')
}

export const readSuiteFile = (path: string, map: string[] | undefined): SuiteFile => ({
  filename: basename(path),
  text: readText(path, BENCH_LIMITS.fileBytes),
  mapping: map && mappingOf(map),
})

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
