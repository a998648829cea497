/** Makes the cases of promptfoo's tests: one for each test, combination of its variables, and prompt. */
import { BENCH_LIMITS, type BenchmarkCase, type Check, messageOf, WorksError } from '@dsh-works/core'
import { cellText, mapValues } from '@dsh-works/kit/documents/scalars'
import { refusal } from '@dsh-works/kit/documents/text'
import { asPlainText } from '../chat.ts'
import { assertRowCount, quoted } from '../content.ts'
import { hasTemplateSyntax, renderNunjucks } from '../nunjucks.ts'
import { checksOf, grouped, type TestContext, unsupported, usable } from './assertions.ts'
import { fillPrompt, type Prompt } from './prompts.ts'
import { Scripts } from './scripts.ts'
import type { Placed } from './sheet.ts'
import { type Fields, isCode, isFileReference, type Source } from './source.ts'

/** A prompt's template, or the variable that is the whole prompt. */
export type PromptSource = Prompt | { variable: string; names: string[] }

const TEST_KEYS = ['vars', 'assert', 'options', 'description', 'threshold', 'prompts']
const OPTION_KEYS = ['prefix', 'suffix', 'transform', 'postprocess', 'disableVarExpansion', 'disableDefaultAsserts']
/** Without these, the prompts would be other than promptfoo's. */
const REFUSED_OPTIONS = ['transformVars', 'storeOutputAs']
/** Without these, the verdict would be other than promptfoo's. */
const DECIDING_KEYS = ['assertScoringFunction', 'providerOutput', 'provider']
const MEDIA = /\.(?:pdf|png|jpe?g|gif|webp|bmp|svg|mp[34]|wav|ogg|m4a|webm|mov)$/i

/** The values that one variable takes in turn: each text of a list, or each file of a glob. */
function valuesOf(name: string, written: unknown, expands: boolean, source: Source): unknown[] {
  const value = source.resolve(written)
  const items = expands && Array.isArray(value) && typeof value[0] === 'string' ? value : [value]
  return items.flatMap(item => {
    if (!isFileReference(item)) return [typeof item === 'string' ? item.replace(/\n$/, '') : item]
    if (isCode(item) || MEDIA.test(item)) {
      const kind = isCode(item) ? 'a program, which an import does not run' : 'a file that is not text'
      throw refusal(source.filename, `the variable ${quoted(name)} comes from ${quoted(item)}, ${kind}.`)
    }
    const files = source.siblings.read(item)
    const texts = files.map(file =>
      /\.ya?ml$/.test(file.path) ? JSON.stringify(source.document(file)) : file.text.trim(),
    )
    return texts.length > 0 ? texts : ['']
  })
}

function combinations(vars: Fields, expands: boolean, source: Source): Fields[] {
  const choices = mapValues(vars, (value, name) => valuesOf(name, value, expands, source)) as Record<string, unknown[]>
  const count = Object.values(choices).reduce((product, values) => product * values.length, 1)
  assertRowCount(count, source.filename)
  return Array.from({ length: count }, (_, index) => {
    let stride = count
    return mapValues(choices, values => {
      const { length } = values as unknown[]
      return (values as unknown[])[Math.floor(index / (stride /= length)) % length]
    })
  })
}

function withDefaults(test: Fields, defaults: Fields, place: string, source: Source) {
  const merged = (key: string) => ({
    ...source.fields(defaults[key], `defaultTest.${key}`),
    ...source.fields(test[key], `${place}: ${key}`),
  })
  const own = source.fields(test.options, `${place}: options`)
  const assert = [
    ...(own.disableDefaultAsserts === true ? [] : source.list(defaults.assert)),
    ...source.list(test.assert),
  ]
  const full = { ...defaults, ...test, vars: merged('vars'), options: merged('options'), assert }
  source.noteOthers(full, [...TEST_KEYS, ...DECIDING_KEYS], 'tests.')
  source.noteOthers(full.options, OPTION_KEYS, 'options.')
  const refused = REFUSED_OPTIONS.find(key => key in full.options)
  if (refused)
    throw refusal(
      `${source.filename}, ${place}`,
      `options.${refused} changes the prompts while promptfoo runs, which a suite cannot do.`,
    )
  return full as Fields & typeof full
}

type Test = ReturnType<typeof withDefaults>

const isNamed = ({ names }: PromptSource, wanted: string): boolean =>
  names.some(name => name === wanted || name.startsWith(wanted.endsWith('*') ? wanted.slice(0, -1) : `${wanted}:`))

function checksOfTest(test: Test, context: TestContext): Check[] {
  let checks = checksOf(test.assert, context)
  if (test.threshold !== undefined && test.threshold !== null && checks.length > 0) {
    try {
      checks = [usable(grouped(checks, test.threshold))]
    } catch (error) {
      checks.push(unsupported('threshold', messageOf(error), context))
    }
  }
  for (const key of DECIDING_KEYS)
    if (key in test) checks.push(unsupported(key, 'a suite has no such setting', context))
  return checks
}

function caseOf(test: Test, vars: Fields, prompt: PromptSource, place: string, source: Source) {
  const { notes } = source
  const where = `${source.filename}, ${place}`
  const { prefix, suffix, postprocess, transform = postprocess } = test.options
  const framed = (text: string) => cellText(prefix) + text + cellText(suffix)
  const fill = (template: string) =>
    renderNunjucks(template, vars, name =>
      notes.add(`The variable ${quoted(name)} is not defined, and is left empty as in promptfoo`, place),
    )
  for (const [name, value] of Object.entries(vars)) {
    if ('template' in prompt && typeof value === 'string' && hasTemplateSyntax(value)) {
      notes.add(
        `The variable ${quoted(name)} holds template tags, which promptfoo may fill in and Bench sends as they are`,
        place,
      )
    }
  }

  let chat: ReturnType<typeof fillPrompt>
  try {
    chat =
      'template' in prompt
        ? fillPrompt(framed(prompt.template), fill, place, notes)
        : { prompt: framed(cellText(vars[prompt.variable])), text: framed(cellText(vars[prompt.variable])) }
  } catch (error) {
    throw refusal(
      error instanceof WorksError ? source.filename : `${where}, the prompt`,
      messageOf(error).replace(/\.?$/, '.'),
    )
  }
  if (!chat.prompt.trim()) return void notes.add('Left out for want of a prompt', place)

  const { description, metadata } = test
  const scripts = new Scripts(source, { prompt: chat.text, vars, test: { description, metadata, vars } })
  const transforms = transform === undefined ? [] : [cellText(transform)]
  const checks = checksOfTest(test, { source, scripts, place, transforms, fill })
  if (checks.length === 0) notes.add('No assertions, so only a judge can score', place)
  return {
    ...(cellText(description) && { title: cellText(description).slice(0, 500).toWellFormed() }),
    ...asPlainText(chat),
    checks,
    ...(checks.some(({ type }) => type === 'command') && { checkerFiles: scripts.checkerFiles() }),
  }
}

/** Ids are the test's number, then `.2` for its second combination of variables and `-p2` for the second prompt. */
export function casesOfTests(
  tests: Placed[],
  defaults: Fields,
  prompts: PromptSource[],
  source: Source,
): BenchmarkCase[] {
  const cases: BenchmarkCase[] = []
  let size = 0
  tests.forEach(({ place, test: written }, index) => {
    const test = withDefaults(written, defaults, place, source)
    const wanted = test.prompts
    const allowed = prompts.filter(
      prompt => !Array.isArray(wanted) || wanted.some(name => isNamed(prompt, cellText(name))),
    )
    if (allowed.length === 0) source.notes.add('Left out, since they name none of the prompts', place)
    const all = combinations(test.vars, !test.options.disableVarExpansion, source)
    assertRowCount(cases.length + all.length * allowed.length, source.filename)
    all.forEach((vars, variant) => {
      for (const prompt of allowed) {
        const made = caseOf(test, vars, prompt, place, source)
        if (!made) continue
        if ((size += JSON.stringify(made).length) > BENCH_LIMITS.fileBytes) {
          throw refusal(
            source.filename,
            `its cases come to more than ${BENCH_LIMITS.fileBytes / 2 ** 20} MiB. Split the tests.`,
          )
        }
        const id = `${index + 1}${all.length > 1 ? `.${variant + 1}` : ''}${prompts.length > 1 ? `-p${prompts.indexOf(prompt) + 1}` : ''}`
        cases.push({ id, ...made })
      }
    })
  })
  if (cases.length === 0) throw refusal(source.filename, 'no test has a prompt.')
  return cases
}
