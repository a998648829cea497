/** A promptfoo config: its prompts, its tests from wherever they lie, and its scenarios. */
import type { BenchmarkCase } from '@dsh-works/core'
import { cellText, isRecord } from '@dsh-works/kit/documents/scalars'
import { refusal } from '@dsh-works/kit/documents/text'
import { assertRowCount, quoted } from '../content.ts'
import { readContent } from '../formats/index.ts'
import { casesOfTests } from './cases.ts'
import { promptsOf } from './prompts.ts'
import { type Placed, testsIn } from './sheet.ts'
import { type Fields, isCode, isDocument, type Source } from './source.ts'

const CONFIG_KEYS = ['$schema', 'description', 'prompts', 'providers', 'targets', 'tests', 'defaultTest', 'scenarios']

function testsInFiles(reference: string, source: Source): Placed[] {
  if (isCode(reference)) {
    throw refusal(
      source.filename,
      `its tests are made by ${quoted(reference)}, a program, which an import does not run. Save them as CSV or YAML.`,
    )
  }
  return source.siblings.read(reference).flatMap(file => {
    const { path, text } = file
    const content = isDocument(path) ? undefined : readContent(text, path)
    if (content && 'table' in content) {
      for (const warning of content.table.warnings) source.notes.add(`${path}: ${warning}`)
      return testsIn(content.table, `${path}, `, source)
    }
    return [source.document(file)].flat().map((test, index) => {
      const place = `${path}, test ${index + 1}`
      return { place, test: source.fields(test, place) }
    })
  })
}

function testsOf(written: unknown, noun: string, source: Source): Placed[] {
  return [source.resolve(written) ?? []].flat().flatMap((item, index) => {
    const value = source.resolve(item)
    const reference = isRecord(value) && !('vars' in value) ? value.path : value
    if (typeof reference === 'string') return testsInFiles(reference, source)
    const place = `${noun} ${index + 1}`
    return (Array.isArray(value) ? value : [value]).map(test => ({ place, test: source.fields(test, place) }))
  })
}

/** Each of a scenario's tests, under each of its configs. */
function scenarioTests(written: unknown, name: string, source: Source): Placed[] {
  const scenario = source.fields(written, name)
  const configs = testsOf(scenario.config, 'config', source)
  const tests = testsOf(scenario.tests ?? [{}], 'test', source)
  assertRowCount(configs.length * tests.length, source.filename)
  return configs.flatMap(({ place: outer, test: config }) =>
    tests.map(({ place: inner, test }) => {
      const place = `${name} (${outer}, ${inner})`
      const merged = (key: string) => ({ ...source.fields(config[key], place), ...source.fields(test[key], place) })
      const assert = [...source.list(config.assert), ...source.list(test.assert)]
      return { place, test: { ...config, ...test, vars: merged('vars'), options: merged('options'), assert } }
    }),
  )
}

/** By name alone: a provider's address or settings may hold a key. */
function noteProviders(written: unknown, source: Source): void {
  for (const provider of [source.resolve(written) ?? []].flat()) {
    const fields = isRecord(provider) ? provider : { id: provider }
    const id = cellText(fields.id ?? Object.keys(fields)[0])
    const name = /^[\w:./@-]{1,100}$/.test(id) && !/^(?:http|ws|webhook)/.test(id) ? id : 'a custom provider'
    source.notes.add("Providers are not carried over; choose the run's targets in their place", name)
    source.noteOthers(fields, ['id', 'label', 'config'], 'providers.')
    if (isRecord(fields.config)) source.noteOthers(fields.config, [], 'providers.config.')
  }
}

export function configCases(config: Fields, source: Source): BenchmarkCase[] {
  const prompts = promptsOf(config.prompts ?? '{{prompt}}', source)
  const defaults = source.fields(config.defaultTest, 'defaultTest')
  const tests = testsOf(config.tests, 'test', source)
  source.list(config.scenarios).forEach((scenario, index) => {
    for (const test of scenarioTests(scenario, `scenario ${index + 1}`, source)) tests.push(test)
    assertRowCount(tests.length, source.filename)
  })
  if (tests.length === 0) tests.push({ place: 'the prompts', test: {} })
  const cases = casesOfTests(tests, defaults, prompts, source)
  if (prompts.length > 1) {
    source.notes.add(
      `Each test is a case under each of the ${prompts.length} prompts (-p1, -p2 in its id), and a score covers them all`,
    )
  }
  noteProviders(config.providers ?? config.targets, source)
  source.noteOthers(config, [...CONFIG_KEYS, ...source.referenced], '')
  return cases
}
