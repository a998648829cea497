/** From promptfoo's assertions to checks that pass and fail on the same answers. One more type is one more line in a table. */
import { Check, messageOf, parseOrRefuse, type TextCheck, WorksError } from '@dsh-works/core'
import { readDocument } from '@dsh-works/kit/documents/read'
import { cellText, isRecord } from '@dsh-works/kit/documents/scalars'
import { assertUsable, isTextCheck } from '../../checks/text.ts'
import type { Scripts } from './scripts.ts'
import { commaSeparated } from './sheet.ts'
import { type Fields, isCode, isDocument, isFileReference, type Source } from './source.ts'

export interface TestContext {
  source: Source
  scripts: Scripts
  place: string
  /** JavaScript that the answer goes through before any assertion. */
  transforms: string[]
  fill(template: string): string
}

function textOf(value: unknown): string {
  if (typeof value === 'number' || (typeof value === 'string' && value)) return String(value)
  throw new Error('its value must be text')
}

const containing = (ignoreCase: boolean) => (value: unknown) => ({
  type: 'contains',
  value: textOf(typeof value === 'boolean' ? String(value) : value),
  exact: true,
  ...(ignoreCase && { ignoreCase }),
})

const containingEach = (type: 'any' | 'all', ignoreCase: boolean) => (value: unknown) => ({
  type,
  checks: (Array.isArray(value) ? value : commaSeparated(textOf(value))).map(containing(ignoreCase)),
})

const holdingJson = (scope: string) => (schema: unknown) => ({
  type: 'json',
  scope,
  ...(schema ? { schema: typeof schema === 'string' ? readDocument(schema, 'its schema') : schema } : {}),
})

const judged =
  (wording: (text: string) => string) =>
  (value: unknown, { threshold }: Fields) => ({
    type: 'rubric',
    value: wording(textOf(cellText(value)).trim()),
    ...(threshold !== undefined && { threshold }),
  })

const factual = judged(
  facts =>
    `The answer does not disagree with this reference on any fact. It may say more, or less. Reference: ${facts}`,
)

/** What these give is parsed as a check afterwards. */
const TYPES: Record<string, (value: unknown, assertion: Fields) => Fields> = {
  equals: value =>
    typeof value === 'object' ? { type: 'json', scope: 'whole', value } : { type: 'equals', value, exact: true },
  contains: containing(false),
  icontains: containing(true),
  'contains-any': containingEach('any', false),
  'icontains-any': containingEach('any', true),
  'contains-all': containingEach('all', false),
  'icontains-all': containingEach('all', true),
  'starts-with': value => ({ type: 'starts-with', value: textOf(value), exact: true }),
  regex: value => ({ type: 'regex', value: textOf(value), exact: true }),
  'is-json': holdingJson('whole'),
  'contains-json': holdingJson('any-object'),
  'word-count': value => ({ ...(isRecord(value) ? value : { min: Number(value), max: Number(value) }), type: 'words' }),
  latency: (_, { threshold }) => ({ type: 'latency', maxMs: threshold }),
  'llm-rubric': judged(String),
  'model-graded-closedqa': judged(String),
  factuality: factual,
  'model-graded-factuality': factual,
}

const ASSERTION_KEYS = ['type', 'value', 'threshold', 'weight', 'transform', 'config', 'assert', 'isData']

function valueOf(written: unknown, context: TestContext): unknown {
  const { source, fill } = context
  const value = source.resolve(written)
  if (Array.isArray(value)) return value.map(item => (typeof item === 'string' ? valueOf(item, context) : item))
  if (typeof value !== 'string') return value
  if (!isFileReference(value)) return fill(value)
  if (isCode(value)) throw new Error('its value is made by a program')
  const [file] = source.siblings.read(value)
  return file && (isDocument(file.path) ? source.document(file) : file.text.trim())
}

/** Passes as promptfoo's `threshold` on a test or a set does: by the weighted share of checks passed. */
export function grouped(checks: Check[], threshold: unknown): TextCheck {
  if (!checks.every(isTextCheck))
    throw new Error('only checks on the text of the answer can share a threshold or a set')
  return { type: 'all', checks, ...(threshold !== undefined && { threshold: threshold as number }) }
}

/** Throws a plain error when the check could never run: that costs one assertion, and not the file. */
export function usable(draft: object): Check {
  try {
    const check = parseOrRefuse(Check, draft, 'it')
    if (isTextCheck(check)) assertUsable(check)
    return check
  } catch (error) {
    throw new Error(messageOf(error).replace(/\.$/, ''), { cause: error })
  }
}

function convert(assertion: Fields, context: TestContext, isInSet: boolean): Check {
  const { source, scripts } = context
  const { value, threshold, config, transform } = assertion
  const negate = String(assertion.type).startsWith('not-') || undefined
  const type = String(assertion.type).replace(/^not-/, '')
  const transforms = [...context.transforms, ...(transform === undefined ? [] : [textOf(transform)])]
  if (threshold !== undefined && !Number.isFinite(threshold)) throw new Error('its threshold is not a number')
  if (type === 'javascript' || type === 'python') {
    return scripts.assertion(type, textOf(source.resolve(value)), transforms, { threshold, negate, config })
  }
  if (type === 'assert-set' && !isInSet) return usable(grouped(checksOf(assertion.assert, context, true), threshold))
  if (!Object.hasOwn(TYPES, type)) throw new Error('Bench has no such check')
  if (assertion.normalizeUnicode) throw new Error('normalizeUnicode is not supported')

  const check = usable({
    ...TYPES[type]!(assertion.isData ? value : valueOf(value, context), assertion),
    ...(negate && { negate }),
  })
  if (check.type === 'rubric') {
    source.notes.add(
      "Graded by the run's judge, and skipped without one; a score of 0.5 passes unless a threshold is given",
      type,
    )
  }
  if (type === 'contains-json')
    source.notes.add(
      'contains-json needs valid JSON here; promptfoo also takes an object that is cut short or lacks quotes',
    )
  if (transforms.length === 0 || check.type === 'latency') return check
  if (!isTextCheck(check)) throw new Error('the judge cannot be given a transformed answer')
  return scripts.transformed(transforms, check)
}

/** Stands in for what cannot be carried over, and says so. */
export function unsupported(name: string, cause: string, { source, place }: TestContext): Check {
  source.notes.add(`"${name}" cannot be carried over (${cause})`, place)
  return { type: 'unsupported', value: `${name}: ${cause}` }
}

export function checksOf(written: unknown, context: TestContext, isInSet = false): Check[] {
  const { source, place } = context
  return source.list(written).flatMap(item => {
    const assertion = source.fields(item, `${place}: an assertion`)
    const { weight } = assertion
    const name = cellText(assertion.type).slice(0, 100) || 'an assertion without a type'
    source.noteOthers(assertion, ASSERTION_KEYS, 'assert.')
    if (weight === 0) {
      source.notes.add(`"${name}" has weight 0, so it decides nothing and is left out`, place)
      return []
    }
    try {
      const check = convert(assertion, context, isInSet)
      return weight === undefined ? check : usable({ ...check, weight })
    } catch (error) {
      // A refusal is about the file, such as a path that leaves its folder.
      if (error instanceof WorksError) throw error
      return unsupported(name, messageOf(error), context)
    }
  })
}
