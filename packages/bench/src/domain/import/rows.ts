/** Makes a case of each row, under a mapping. */
import { type BenchmarkCase, type TextCheck } from '@dsh-works/core'
import { cellText, mapValues, parsedValue, Written } from '@dsh-works/kit/documents/scalars'
import { refusal } from '@dsh-works/kit/documents/text'
import type { FieldMapping } from '../../api.ts'
import { letterAt, listOptions } from '../answers/options.ts'
import { assertUsable } from '../checks/text.ts'
import { at } from '../suite.ts'
import { asPlainText, type Chat, chatOf, messagesIn } from './chat.ts'
import { type Options, readOptions } from './choices.ts'
import { assertColumns, quoted, type Row, type Table } from './content.ts'
import { answersIn, CHECKS_FOR, guessCheck } from './expected.ts'
import type { Notes } from './notes.ts'
import { renderNunjucks } from './nunjucks.ts'

interface Draft {
  place: string
  where: string
  id: string
  chat: Chat
  /** Any of them is right. */
  answers: string[]
  options?: Options
}

function unusedColumns({ columns }: Table, mapping: FieldMapping, filename: string): string[] {
  const { prompt, template, expected, id, system, context, choices = [] } = mapping
  const used = [prompt, expected, id, system, context, ...choices].filter(column => column !== undefined)
  assertColumns(used, columns, filename)
  return columns.filter(column => !used.includes(column) && !template?.includes(column))
}

function filled(template: string, { cells }: Row, { columns }: Table, where: string): string {
  const values = Object.fromEntries(columns.map(column => [column, Object.hasOwn(cells, column) ? cells[column] : '']))
  const variables = mapValues(values, value => (value instanceof Written ? cellText(value) : parsedValue(value)))
  return at(where, () =>
    renderNunjucks(template, variables, name => {
      throw new Error(`there is no column ${quoted(name)}.`)
    }),
  )
}

/** Undefined for a row without a prompt. */
function draftOf(
  table: Table,
  index: number,
  mapping: FieldMapping,
  filename: string,
  notes: Notes,
): Draft | undefined {
  const row = table.rows[index]!
  const { place, cells } = row
  const where = `${filename}, ${place}`
  const cell = (column?: string) => (column !== undefined && Object.hasOwn(cells, column) ? cells[column] : undefined)
  const asked = mapping.template === undefined ? cell(mapping.prompt) : filled(mapping.template, row, table, where)
  const messages = messagesIn(asked)
  const chat: Chat = messages ? chatOf(messages, where, notes) : { prompt: cellText(asked) }
  if (!chat.prompt.trim()) return undefined
  const answers = answersIn(cell(mapping.expected))
  if (!answers) {
    throw refusal(
      where,
      `the answer ${quoted(cellText(cell(mapping.expected)))} is neither a value nor a list of values. Write a suite for this.`,
    )
  }
  const options = mapping.choices?.length ? readOptions(row, mapping.choices, where) : undefined
  const joined = (...parts: string[]) => parts.filter(part => part.trim()).join('\n\n')
  return {
    place,
    where,
    options,
    answers,
    id: cellText(cell(mapping.id)).trim() || String(index + 1),
    chat: {
      history: chat.history,
      prompt: joined(cellText(cell(mapping.context)), chat.prompt, options ? listOptions(options.texts) : ''),
      system: joined(cellText(cell(mapping.system)), chat.system ?? ''),
    },
  }
}

function assertDistinctIds(drafts: readonly Draft[]): void {
  const places = new Map<string, string>()
  for (const { id, place, where } of drafts) {
    if (places.has(id)) throw refusal(where, `the id ${quoted(id)} is also that of ${places.get(id)}.`)
    places.set(id, place)
  }
}

/** `checks` has one for each of the row's answers. */
function caseOf({ id, where, chat, answers, options }: Draft, checks: TextCheck[]): BenchmarkCase {
  at(where, () => checks.forEach(assertUsable))
  const [check] = checks
  if (check?.type === 'choice' && checks.length > 1) {
    throw refusal(where, `several options are marked right (${answers.join(', ')}), and a choice check reads one.`)
  }
  // A bare position would tell the judge nothing.
  const chosen = check?.type === 'choice' && options?.texts.find((_, position) => letterAt(position) === check.value)
  return {
    id,
    ...asPlainText(chat),
    checks: checks.length > 1 ? [{ type: 'any', checks }] : checks,
    ...(check && { reference: chosen ? `${check.value}. ${chosen}` : answers.join('\nor: ') }),
  }
}

export function casesOf(table: Table, mapping: FieldMapping, filename: string, notes: Notes): BenchmarkCase[] {
  for (const column of unusedColumns(table, mapping, filename)) notes.add('Columns not used', quoted(column))
  const drafts = table.rows.flatMap(({ place }, index) => {
    const draft = draftOf(table, index, mapping, filename, notes)
    if (!draft) notes.add('Left out for want of a prompt', place)
    return draft ?? []
  })
  if (drafts.length === 0) throw refusal(filename, `no row has a prompt in the column ${quoted(mapping.prompt ?? '')}.`)
  assertDistinctIds(drafts)

  const { expected } = mapping
  if (expected === undefined) {
    notes.add('No column holds expected answers, so only a judge can score these cases')
    return drafts.map(draft => caseOf(draft, []))
  }
  for (const { answers, place } of drafts)
    if (answers.length === 0) notes.add('No expected answer, so only a judge can score', place)
  const answered = drafts.flatMap(({ where, options, answers }) =>
    answers.map(answer => ({ where, options, expected: answer })),
  )
  const checks = CHECKS_FOR[mapping.check ?? guessCheck(table, { ...mapping, expected })](answered, {
    table,
    mapping,
    notes,
  }).values()
  return drafts.map(draft =>
    caseOf(
      draft,
      draft.answers.map(() => checks.next().value!),
    ),
  )
}
