/** Changes to a suite. Each names what it expects to find, so that one editor never overwrites another. */
import { hash } from 'node:crypto'
import { BENCH_LIMITS, type BenchmarkCase, type BenchmarkSuite, type CheckResult, WorksError } from '@dsh-works/core'
import { assertShallow } from '@dsh-works/kit/documents/text'
import type { StoredCase } from '../api.ts'
import { checkAnswer } from './checks/answer.ts'
import { isTextCheck } from './checks/text.ts'
import { at, parseCase, renderCase } from './suite.ts'

type Heading = Pick<BenchmarkSuite, 'name' | 'description'>
interface Expected {
  caseId: string
  revision: string
}

const MAX_TITLE_LENGTH = 200

export const FIRST_CASE: BenchmarkCase = { id: '1', prompt: 'What is 6 × 7?', checks: [{ type: 'number', value: 42 }] }

export const revisionOf = (content: BenchmarkCase | BenchmarkSuite): string =>
  hash('sha256', JSON.stringify(content)).slice(0, 16)

export const withRevision = (testCase: BenchmarkCase): StoredCase => ({
  case: testCase,
  revision: revisionOf(testCase),
})

export function readCase(written: unknown): BenchmarkCase {
  assertShallow(written, 'The case')
  return parseCase(written, 'The case')
}

function positionOf({ cases }: BenchmarkSuite, { caseId, revision }: Expected): number {
  const position = cases.findIndex(({ id }) => id === caseId)
  if (position >= 0 && revisionOf(cases[position]!) === revision) return position
  throw new WorksError('conflict', `The case "${caseId}" was ${position < 0 ? 'deleted' : 'changed'} elsewhere.`)
}

export function withCase(suite: BenchmarkSuite, testCase: BenchmarkCase, replaces?: Expected): BenchmarkSuite {
  const position = replaces ? positionOf(suite, replaces) : suite.cases.length
  if (suite.cases.some(({ id }, at) => id === testCase.id && at !== position)) {
    throw new WorksError('invalid', `Another case has the id "${testCase.id}".`)
  }
  if (position >= BENCH_LIMITS.cases) throw new WorksError('invalid', 'The suite holds as many cases as a suite can.')
  return { ...suite, cases: suite.cases.toSpliced(position, 1, testCase) }
}

export function withoutCase(suite: BenchmarkSuite, expected: Expected): BenchmarkSuite {
  const cases = suite.cases.toSpliced(positionOf(suite, expected), 1)
  if (cases.length === 0) throw new WorksError('invalid', 'A suite needs one case. Delete the suite instead.')
  return { ...suite, cases }
}

export function withHeading(suite: BenchmarkSuite, { name, description }: Heading, was: Heading): BenchmarkSuite {
  if (suite.name !== was.name || suite.description !== was.description) {
    throw new WorksError('conflict', `The suite was changed elsewhere, and is now "${suite.name}".`)
  }
  return { ...suite, name, description }
}

export function outlineOf({ cases }: BenchmarkSuite, search: string, offset: number, limit: number) {
  const wanted = search.toLowerCase()
  const holdsWanted = ({ id, title = '', prompt, vars = {} }: BenchmarkCase) =>
    [
      id,
      title,
      prompt,
      ...Object.values(vars).map(value => (typeof value === 'string' ? value : JSON.stringify(value))),
    ].some(text => text.toLowerCase().includes(wanted))
  const found = wanted ? cases.filter(holdsWanted) : cases
  const taken = new Set(cases.map(({ id }) => id))
  let free = cases.length + 1
  while (taken.has(String(free))) free++
  const items = found.slice(offset, offset + limit).map(testCase => ({
    id: testCase.id,
    title: (testCase.title ?? renderCase(testCase).prompt).slice(0, MAX_TITLE_LENGTH).toWellFormed(),
    isSkipped: testCase.checks.some(({ type }) => type === 'unsupported'),
  }))
  return { total: found.length, items, freeId: String(free) }
}

/** As in a run, an empty answer is unreadable whatever the check. */
export function tryCase(written: unknown, answer: string): { prompt: string; checks: (CheckResult | null)[] } {
  const { prompt, checks } = renderCase(readCase(written))
  return {
    prompt,
    checks: checks.map(check => {
      if (!isTextCheck(check)) return null
      return answer.trim()
        ? at('The check', () => checkAnswer(check, { prompt }, { output: answer }))
        : { status: 'unreadable' }
    }),
  }
}
