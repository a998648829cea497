/** A case and its checks as they are typed, and how they are read back. One more kind of check is one line in `CHECK_FIELDS`. */
import type { BenchmarkCase, Check } from '@dsh-works/core'

/** `long` is text of several lines, and `value` the same but kept when it is empty. A list of words is a choice. */
export type Kind = 'text' | 'long' | 'value' | 'number' | 'flag' | 'json' | 'lines' | readonly string[]
export type Typed = Record<string, string>
type Fields = Record<string, Kind>

const COMPARING = { value: 'value', ignoreCase: 'flag', exact: 'flag' } as const

export const TEXT_CHECK_FIELDS = {
  contains: { ...COMPARING, wholeWord: 'flag' },
  equals: COMPARING,
  'starts-with': COMPARING,
  regex: { value: 'value', flags: 'text', exact: 'flag' },
  number: { value: 'number', tolerance: 'number' },
  choice: { value: 'text', options: 'lines' },
  label: { value: 'text', options: 'lines' },
  json: { value: 'json', schema: 'json', scope: ['whole', 'any-object'] },
  words: { min: 'number', max: 'number' },
  any: {},
  all: { threshold: 'number' },
} satisfies Partial<Record<Check['type'], Fields>>

export const CHECK_FIELDS: Record<Check['type'], Fields> = {
  ...TEXT_CHECK_FIELDS,
  rubric: { value: 'value', threshold: 'number' },
  latency: { maxMs: 'number' },
  command: { command: 'long', timeoutSeconds: 'number', errorExitCode: 'number' },
  file: { path: 'text' },
  'tool-call': { name: 'text' },
  unsupported: { value: 'value' },
}

export const COMMON_FIELDS = { negate: 'flag', weight: 'number', label: 'text' } as const
export const CASE_FIELDS = { id: 'text', title: 'text', prompt: 'value' } as const
export const MORE_CASE_FIELDS = {
  system: 'long',
  vars: 'json',
  rubric: 'long',
  reference: 'long',
  safety: 'flag',
} as const
export const AGENT_FIELDS = { folder: 'text', maxSteps: 'number' } as const

/** Where a type keeps the checks that lie within it. */
export const innerOf = (type: Check['type']) =>
  type === 'any' || type === 'all' ? 'checks' : ['command', 'file', 'tool-call'].includes(type) ? 'expect' : undefined

/** A change of type keeps what was typed for the other one. */
export interface CheckDraft {
  type: Check['type']
  typed: Typed
  inner: CheckDraft[]
}

/** A file's path and text, or a turn's role and text. */
export type Pair = [string, string]

export interface CaseDraft {
  typed: Typed
  checks: CheckDraft[]
  history: Pair[]
  isSession: boolean
  files: Pair[]
  checkerFiles: Pair[]
}

export const NEW_CHECK: CheckDraft = { type: 'contains', typed: {}, inner: [] }

function written(kind: Kind, value: unknown): string {
  if (value === undefined || (kind === 'flag' && !value)) return ''
  const isPlainList = Array.isArray(value) && value.every(line => /^[^\s[](?:.*\S)?$/.test(line))
  if (kind === 'lines' && isPlainList) return value.join('\n')
  return kind === 'json' || kind === 'lines' ? JSON.stringify(value, null, 2) : String(value)
}

/** Throws for text that is not of its kind. NFKC reads the full-width digits of a Chinese keyboard. */
function read(kind: Kind, text = ''): unknown {
  if (kind === 'value') return text
  if (!text.trim()) return undefined
  if (kind === 'flag') return true
  if (kind === 'json' || (kind === 'lines' && text.startsWith('['))) return JSON.parse(text)
  if (kind === 'lines') return text.split('\n').flatMap(line => line.trim() || [])
  if (kind !== 'number') return text
  const plain = text.normalize('NFKC').replace('。', '.').trim()
  const isExact = !/^-?\d+$/.test(plain) || BigInt(plain) === BigInt(Number(plain))
  if (!/^-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i.test(plain) || !isExact) throw new SyntaxError(text)
  return Number(plain)
}

export function isReadable(kind: Kind, text: string | undefined): boolean {
  try {
    read(kind, text)
    return true
  } catch {
    return false
  }
}

const typedOf = (fields: Fields, source: object = {}): Typed =>
  Object.fromEntries(Object.entries(fields).map(([name, kind]) => [name, written(kind, Reflect.get(source, name))]))

const valuesOf = (fields: Fields, typed: Typed) =>
  Object.fromEntries(Object.entries(fields).map(([name, kind]) => [name, read(kind, typed[name])]))

const draftOfCheck = (check: Check): CheckDraft => ({
  type: check.type,
  typed: typedOf({ ...CHECK_FIELDS[check.type], ...COMMON_FIELDS }, check),
  inner: ('checks' in check ? check.checks : 'expect' in check && check.expect ? [check.expect] : []).map(draftOfCheck),
})

function checkOf({ type, typed, inner }: CheckDraft): object {
  const place = innerOf(type)
  const within = place === 'checks' ? inner.map(checkOf) : place && inner[0] && checkOf(inner[0])
  return { type, ...valuesOf({ ...CHECK_FIELDS[type], ...COMMON_FIELDS }, typed), ...(place && { [place]: within }) }
}

export const draftOfCase = (testCase: BenchmarkCase): CaseDraft => ({
  typed: { ...typedOf({ ...CASE_FIELDS, ...MORE_CASE_FIELDS }, testCase), ...typedOf(AGENT_FIELDS, testCase.agent) },
  checks: testCase.checks.map(draftOfCheck),
  history: (testCase.history ?? []).map(({ role, content }) => [role, content]),
  isSession: testCase.agent !== undefined,
  files: Object.entries(testCase.agent?.files ?? {}),
  checkerFiles: Object.entries(testCase.checkerFiles ?? {}),
})

export const isRepeated = (pairs: Pair[], index: number): boolean =>
  pairs.findIndex(([path]) => path === pairs[index]![0]) < index

function filesOf(pairs: Pair[]): Record<string, string> | undefined {
  if (pairs.some((_, index) => isRepeated(pairs, index))) throw new Error('Two files have one path.')
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined
}

/** Undefined while a field cannot be read. Whether the case is sound is for the host to say. */
export function caseOf({
  typed,
  checks,
  history,
  isSession,
  files,
  checkerFiles,
}: CaseDraft): Record<string, unknown> | undefined {
  try {
    return {
      ...valuesOf({ ...CASE_FIELDS, ...MORE_CASE_FIELDS }, typed),
      history: history.length > 0 ? history.map(([role, content]) => ({ role, content })) : undefined,
      checks: checks.map(checkOf),
      agent: isSession ? { ...valuesOf(AGENT_FIELDS, typed), files: filesOf(files) } : undefined,
      checkerFiles: filesOf(checkerFiles),
    }
  } catch {
    return undefined
  }
}
