/** Makes a case of each row, under a mapping. */
import { type BenchmarkCase, messageOf, type TextCheck } from '@dsh-works/core'
import { refusal } from '@dsh-works/kit/documents/text'
import type { FieldMapping } from '../../api.ts'
import { letterAt, listOptions } from '../answers/options.ts'
import { assertUsable } from '../checks/text.ts'
import { type Answered, readOptions } from './choices.ts'
import { listed, quoted, type Row, type Table } from './content.ts'
import { CHECKS_FOR, expectedText, guessCheck } from './expected.ts'
import { cellText, isRecord } from '@dsh-works/kit/documents/scalars'

interface Draft extends Answered {
  place: string
  id: string
  prompt: string
  system: string
}

function unusedColumns({ columns }: Table, { check: _check, ...mapped }: FieldMapping, filename: string): string[] {
  const used = Object.values(mapped).flatMap(column => column ?? [])
  const missing = used.find(column => !columns.includes(column))
  if (missing !== undefined) {
    throw refusal(filename, `there is no column ${quoted(missing)}. The columns are ${listed(columns.map(quoted))}.`)
  }
  return columns.filter(column => !used.includes(column))
}

/** Undefined for a row without a prompt. */
function draftOf(row: Row, index: number, mapping: FieldMapping, filename: string): Draft | undefined {
  const { place, cells } = row
  const where = `${filename}, ${place}`
  const cell = (column?: string) => (column !== undefined && Object.hasOwn(cells, column) ? cells[column] : undefined)
  const question = cellText(cell(mapping.prompt))
  if (!question.trim()) return undefined
  const answer = cell(mapping.expected)
  if (isRecord(answer) || (Array.isArray(answer) && answer.length > 1)) {
    throw refusal(
      where,
      `the answer ${quoted(cellText(answer))} holds several values, and a row takes one. Write a suite for this.`,
    )
  }
  const options = mapping.choices?.length ? readOptions(row, mapping.choices, where) : undefined
  const parts = [cellText(cell(mapping.context)), question, options ? listOptions(options.texts) : '']
  return {
    place,
    where,
    options,
    id: cellText(cell(mapping.id)).trim() || String(index + 1),
    prompt: parts.filter(part => part.trim()).join('\n\n'),
    system: cellText(cell(mapping.system)),
    expected: expectedText(answer),
  }
}

function assertDistinctIds(drafts: readonly Draft[]): void {
  const places = new Map<string, string>()
  for (const { id, place, where } of drafts) {
    if (places.has(id)) throw refusal(where, `the id ${quoted(id)} is also that of ${places.get(id)}.`)
    places.set(id, place)
  }
}

function caseOf({ id, where, prompt, system, expected, options }: Draft, check: TextCheck | undefined): BenchmarkCase {
  try {
    if (check) assertUsable(check)
  } catch (error) {
    throw refusal(where, messageOf(error))
  }
  // A bare position would tell the judge nothing.
  const chosen = check?.type === 'choice' && options?.texts.find((_, at) => letterAt(at) === check.value)
  return {
    id,
    // As variables, the cells are never read as a template.
    prompt: '{{ prompt }}',
    ...(system && { system: '{{ system }}' }),
    vars: { prompt, ...(system && { system }) },
    checks: check ? [check] : [],
    ...(expected && { reference: chosen ? `${check.value}. ${chosen}` : expected }),
  }
}

export function casesOf(
  table: Table,
  mapping: FieldMapping,
  filename: string,
): { cases: BenchmarkCase[]; warnings: string[] } {
  const warnings = [...table.warnings]
  const warnOf = (what: string, items: string[]) => items.length > 0 && warnings.push(`${what}: ${listed(items)}.`)
  warnOf('Columns not used', unusedColumns(table, mapping, filename).map(quoted))

  const all = table.rows.map((row, index) => draftOf(row, index, mapping, filename))
  const drafts = all.filter(draft => draft !== undefined)
  if (drafts.length === 0) throw refusal(filename, `no row has a prompt in the column ${quoted(mapping.prompt)}.`)
  assertDistinctIds(drafts)
  warnOf(
    'Left out for want of a prompt',
    table.rows.flatMap(({ place }, index) => (all[index] ? [] : place)),
  )

  const { expected } = mapping
  if (expected === undefined) {
    warnings.push('No column holds expected answers, so only a judge can score these cases.')
    return { cases: drafts.map(draft => caseOf(draft, undefined)), warnings }
  }
  warnOf(
    'No expected answer, so only a judge can score',
    drafts.flatMap(draft => (draft.expected ? [] : draft.place)),
  )
  const answered = drafts.filter(draft => draft.expected)
  const checks = CHECKS_FOR[mapping.check ?? guessCheck(table, { ...mapping, expected })](
    answered,
    table,
    warnings,
  ).values()
  return { cases: drafts.map(draft => caseOf(draft, draft.expected ? checks.next().value : undefined)), warnings }
}
