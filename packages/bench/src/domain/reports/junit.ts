/** JUnit XML: one test for each attempt, with its target as the class. An attempt that was not made is an error. */
import type { BenchmarkResult, BenchmarkRun, Outcome } from '@dsh-works/core'
import type { RenderedCase } from '../../api.ts'
import type { CaseEntry, Report } from './report.ts'
import { checkLines, remarks } from './words.ts'

/** XML 1.0 has no way to write most control characters, or half of a surrogate pair. */
const escape = (text: string): string =>
  text
    .replace(/[^\t\n\r -\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu, '\uFFFD')
    .replace(/[&<>"\r]/g, character => `&#${character.charCodeAt(0)};`)

const attributes = (values: Record<string, string | number>): string =>
  Object.entries(values)
    .map(([name, value]) => ` ${name}="${escape(String(value))}"`)
    .join('')

function bodyOf(testCase: RenderedCase, result: BenchmarkResult | undefined): string {
  if (!result) return '<error type="missing" message="The run ended before this attempt was made."/>'
  const { outcome, judge, output } = result
  if (outcome === 'pass') return ''
  const lines = [
    ...remarks(result),
    ...checkLines(testCase, result).filter(line => !line.startsWith('pass')),
    ...(judge ? [`judge ${judge.score}: ${judge.reason}`] : []),
  ]
  const message = lines[0]?.split('\n')[0] ?? outcome
  if (outcome === 'skipped') return `<skipped${attributes({ message })}/>`
  const tag = outcome === 'error' ? 'error' : 'failure'
  const detail = `<${tag}${attributes({ type: outcome, message })}>${escape(lines.join('\n'))}</${tag}>`
  return detail + (output && `<system-out>${escape(output)}</system-out>`)
}

function testsOf({ targets, repetitions }: BenchmarkRun, { testCase, results }: CaseEntry): string[] {
  const made = new Map(results.map(result => [`${result.target}/${result.repetition}`, result]))
  return targets.flatMap(({ label }, target) =>
    Array.from({ length: repetitions }, (_, turn) => {
      const result = made.get(`${target}/${turn + 1}`)
      const name = repetitions > 1 ? `${testCase.id} #${turn + 1}` : testCase.id
      const time = ((result?.latencyMs ?? 0) / 1000).toFixed(3)
      return `<testcase${attributes({ classname: label, name, time })}>${bodyOf(testCase, result)}</testcase>\n`
    }),
  )
}

function head({ id, suite, scores, progress, createdAt }: BenchmarkRun): string {
  const count = (outcome: Outcome) =>
    scores.reduce((sum, score) => sum + score.counts[outcome] + score.addedCounts[outcome], 0)
  const totals = {
    name: suite.name,
    tests: progress.total,
    failures: count('fail') + count('unreadable'),
    errors: progress.errors + progress.total - progress.done,
  }
  return `<?xml version="1.0" encoding="UTF-8"?>
<testsuites${attributes(totals)}>
<testsuite${attributes({ ...totals, skipped: count('skipped'), timestamp: createdAt.slice(0, 19) })}>
<properties><property${attributes({ name: 'run', value: id })}/></properties>\n`
}

export const junit: Report = {
  extension: 'xml',
  mediaType: 'application/xml',
  sections: [{ head, rows: (run, entries) => entries.flatMap(entry => testsOf(run, entry)).join('') }],
  end: '</testsuite>\n</testsuites>\n',
}
