/** promptfoo's tests as rows: a CSV sheet with `__expected` columns, or a list of tests. */
import { cellText, isRecord, parsedValue } from '@dsh-works/kit/documents/scalars'
import { parse } from 'csv-parse/sync'
import type { Table } from '../content.ts'
import type { Fields, Source } from './source.ts'

/** A test as it is written, and where. */
export interface Placed {
  place: string
  test: Fields
}

const TYPES = [
  'i?contains(?:-any|-all)?|(?:is|contains)-(?:json|xml|sql|html)|is-refusal|is-valid-[a-z-]+|equals|regex|starts-with',
  'javascript|python|ruby|webhook|latency|cost|word-count|finish-reason|levenshtein|rouge-[lns]|bleu|gleu|meteor',
  'similar(?::cosine|:dot|:euclidean)?|(?:llm|search|agent)-rubric|g-eval|pi|factuality|model-graded-[a-z]+|classifier',
  '(?:answer|conversation)-relevance|context-(?:faithfulness|recall|relevance)|moderation|guardrails|perplexity(?:-score)?',
  'tool-call-f1|skill-used|trajectory:[a-z-]+|trace-[a-z-]+',
]
const ASSERTION = new RegExp(`^((?:not-)?(?:${TYPES.join('|')}))(?:\\((\\d+(?:\\.\\d+)?)\\))?(?::(.*))?$`, 's')
const OLD_NAMES = /^(?:(fn|eval)|grade):/

/** The items of `a, b, "c, d"`. */
export const commaSeparated = (text: string): string[] =>
  parse(text.replaceAll('\\"', '""'), { trim: true, relax_quotes: true, record_delimiter: '\0' }).flat().filter(Boolean)

function assertionIn(written: string): Fields {
  const cell = written.replace(OLD_NAMES, (_, script) => (script ? 'javascript:' : 'llm-rubric:'))
  if (/^file:\/\/.*\.[cm]?[jt]s$/.test(cell)) return { type: 'javascript', value: cell }
  if (/^file:\/\/.*\.py(?::\w+)?$/.test(cell)) return { type: 'python', value: cell }
  const [, type, threshold, value] = ASSERTION.exec(cell) ?? []
  if (!type) return { type: 'equals', value: cell, isData: true }
  return { type, value: value?.trim() || undefined, ...(threshold && { threshold: Number(threshold) }) }
}

const isAssertionColumn = (column: string): boolean => /^__expected/i.test(column)
const isListOfTests = ({ columns }: Table): boolean => columns.includes('assert') || columns.includes('vars')

export const holdsTests = (table: Table): boolean => isListOfTests(table) || table.columns.some(isAssertionColumn)

export function variablesOf(table: Table): string[] {
  if (!isListOfTests(table)) return table.columns.filter(column => !column.startsWith('__'))
  return [...new Set(table.rows.flatMap(({ cells: { vars } }) => (isRecord(vars) ? Object.keys(vars) : [])))]
}

const TEST_COLUMNS = new Set(['__description', '__threshold', '__providerOutput'])
const OPTION_COLUMNS = new Set(['__prefix', '__suffix'])

function testOf(cells: Fields, columns: readonly string[], { notes }: Source): Fields {
  const vars: [string, unknown][] = []
  const assert: Fields[] = []
  const options: Fields = {}
  const test: Fields = { assert, options }
  const thresholds = new Map<number, number>()
  for (const column of columns) {
    const cell = Object.hasOwn(cells, column) ? cells[column] : ''
    const text = cellText(cell)
    const [, configured] = /^__config:__expected(\d*):threshold$/.exec(column) ?? []
    if (!column.startsWith('__')) vars.push([column, parsedValue(cell)])
    else if (!text.trim()) continue
    else if (isAssertionColumn(column)) assert.push(assertionIn(text.trim()))
    else if (configured !== undefined) thresholds.set(Number(configured || 1) - 1, Number(text))
    else if (TEST_COLUMNS.has(column)) test[column.slice(2)] = column === '__threshold' ? Number(text) : text
    else if (OPTION_COLUMNS.has(column)) options[column.slice(2)] = text
    else notes.add('Settings not carried over', column)
  }
  for (const [at, threshold] of thresholds) if (assert[at]) assert[at].threshold = threshold
  return { ...test, vars: Object.fromEntries(vars) }
}

export function testsIn(table: Table, prefix: string, source: Source): Placed[] {
  return table.rows.map(({ place, cells }) => ({
    place: prefix + place,
    test: isListOfTests(table) ? (parsedValue(cells) as Fields) : testOf(cells, table.columns, source),
  }))
}
