/** From a file to a suite. A new format is a module in `formats` and a line in `FORMATS`. */
import { BENCH_LIMITS, type BenchmarkSuite, WorksError } from '@dsh-works/core'
import { normalised, refusal, unfenced } from '@dsh-works/kit/documents/text'
import type { FieldMapping, ImportPreview, SuiteFile } from '../../api.ts'
import { parseSuite, renderCase, summarizeSuite } from '../suite.ts'
import { type Content, type Format, listed, quoted, type Table } from './content.ts'
import { refuseForeignRows, refuseForeignText } from './foreign.ts'
import { delimited } from './formats/delimited.ts'
import { json, jsonLines } from './formats/json.ts'
import { yaml } from './formats/yaml.ts'
import { guessMapping } from './mapping.ts'
import { casesOf } from './rows.ts'
import { isRecord } from '@dsh-works/kit/documents/scalars'

const FORMATS: Record<string, Format> = {
  '.json': json,
  '.yaml': yaml,
  '.yml': yaml,
  '.jsonl': jsonLines,
  '.ndjson': jsonLines,
  '.csv': delimited(','),
  '.tsv': delimited('\t'),
}

const SAMPLE_CASES = 5

export interface Imported {
  suite: BenchmarkSuite
  /** Present for a file of rows. */
  mapping?: FieldMapping
  warnings: string[]
}

function read({ filename, text: saved }: SuiteFile): Content {
  const format = FORMATS[/\.\w+$/.exec(filename)?.[0].toLowerCase() ?? '']
  if (!format) throw refusal(filename, `the name must end in one of ${Object.keys(FORMATS).join(', ')}.`)
  if (Buffer.byteLength(saved) > BENCH_LIMITS.fileBytes) {
    throw refusal(filename, `the file is larger than ${BENCH_LIMITS.fileBytes / 2 ** 20} MiB. Split it.`)
  }
  const text = normalised(saved)
  if (!text.trim()) throw refusal(filename, 'the file is empty.')
  refuseForeignText(text, filename)
  return format(unfenced(text), filename)
}

function fromSuite(value: unknown, { filename, name }: SuiteFile): Imported {
  const suite = parseSuite(name && isRecord(value) ? { ...value, name } : value, filename)
  const unchecked = suite.cases.filter(({ checks }) => checks.length === 0).map(({ id }) => quoted(id))
  return {
    suite,
    warnings: unchecked.length > 0 ? [`No checks, so only a judge can score: ${listed(unchecked)}.`] : [],
  }
}

function fromTable(table: Table, mapping: FieldMapping | undefined, { filename, name }: SuiteFile): Imported {
  if (table.rows.length === 0) throw refusal(filename, 'the file has no rows of data.')
  refuseForeignRows(table, mapping?.prompt, filename)
  if (!mapping) {
    const columns = listed(table.columns.map(quoted))
    throw refusal(filename, `none of the columns (${columns}) looks like the prompt. Map one, or name it "prompt".`)
  }
  const { cases, warnings } = casesOf(table, mapping, filename)
  const stem = filename.replace(/^.*[\\/]|\.\w+$/g, '').trim()
  const suite = parseSuite({ schemaVersion: 1, name: name ?? (stem.slice(0, 200) || 'Imported'), cases }, filename)
  return { suite, mapping, warnings }
}

/** Throws an `invalid` failure that names the file, the line or case, and the cause. */
export function importFile(file: SuiteFile): Imported {
  const content = read(file)
  if ('suite' in content) return fromSuite(content.suite, file)
  return fromTable(content.table, file.mapping ?? guessMapping(content.table), file)
}

const previewOf = ({ suite, warnings }: Imported): ImportPreview => ({
  suite: summarizeSuite(suite),
  sample: suite.cases.slice(0, SAMPLE_CASES).map(renderCase),
  warnings,
})

/** Once a file's rows are read, a failure is returned with its columns, so that the user can correct the mapping. */
export function previewFile(file: SuiteFile): ImportPreview {
  const content = read(file)
  if ('suite' in content) return previewOf(fromSuite(content.suite, file))
  const mapping = file.mapping ?? guessMapping(content.table)
  const table = { columns: content.table.columns, ...(mapping && { mapping }) }
  try {
    return { table, ...previewOf(fromTable(content.table, mapping, file)) }
  } catch (error) {
    if (!(error instanceof WorksError)) throw error
    return { table, problem: error.message, sample: [], warnings: content.table.warnings }
  }
}
