/** A run in plain English: the tables and notes that the reports and the command line share. */
import {
  type BenchmarkResult,
  type BenchmarkRun,
  type Check,
  formatCost,
  formatDuration,
  formatPercent,
  formatPoints,
  gradedCount,
  isScored,
  leaderboard,
  modelName,
  type Outcome,
  type RunNotice,
  SCORE_PARTS,
  SCORE_POINTS,
  type Spend,
  type UnrankedReason,
} from '@dsh-works/core'
import type { RenderedCase } from '../../api.ts'
import { counted, formatInterval, formatShareInterval, NONE } from './verdict-words.ts'

export * from './estimate-words.ts'
export * from './verdict-words.ts'

const TITLE_CHARS = 120

export const NOTICES: Record<RunNotice, string> = {
  'safety-suite-added':
    'The suite has no safety case, so the Safety suite was added. It counts toward the safety part alone.',
  'judge-not-independent': 'The judge named is also one of the targets, so it was not used.',
  'commands-not-authorised': 'Cases with a command were skipped, because the run did not authorise commands.',
  'spending-cap-reached': 'The run stopped at its spending cap. It can go on with a higher one.',
  'spending-unknown':
    'The run stopped because a provider reported no usage, which a spending cap cannot count. It can go on without a cap.',
}

const UNRANKED: Record<Exclude<UnrankedReason, 'no-judge'>, string> = {
  incomplete: 'not every attempt has been made',
  'too-many-errors': 'over 10% of its attempts ended in errors',
  'objective-unmeasured': 'no check was made',
  'judge-unmeasured': 'no answer was judged',
  'safety-unmeasured': 'no safety case was graded',
  'stability-unmeasured': 'stability needs at least two graded repetitions',
}

/** Reasons that their names alone would not explain. */
const SKIPS: Partial<Record<NonNullable<BenchmarkResult['skipped']>, string>> = {
  'no-stored-answer': 'the earlier run did not ask this, and scoring again calls no target',
  'workspace-gone': "a new or changed check needs the session's files or its full tool calls, which are gone",
}

export function caseTitle({ title, prompt }: RenderedCase): string {
  const start = (title ?? prompt)
    .trim()
    .slice(0, TITLE_CHARS * 4)
    .replace(/\s+/g, ' ')
  return start.length > TITLE_CHARS ? `${start.slice(0, TITLE_CHARS).toWellFormed()}…` : start
}

/** Such as "7 of 7 graded, 3 errors": a rate alone would hide what was not graded. */
function passed(counts: Record<Outcome, number>): string {
  return [
    `${counts.pass} of ${gradedCount(counts)} graded`,
    counts.unreadable > 0 && `${counts.unreadable} unreadable`,
    counts.error > 0 && counted(counts.error, 'error'),
    counts.skipped > 0 && `${counts.skipped} skipped`,
  ]
    .filter(Boolean)
    .join(', ')
}

export function runFacts(run: BenchmarkRun): string {
  const { id, status, createdAt, suite, repetitions, judge, rescoredFrom, spendingCap, spent = 0 } = run
  const facts = [`Run ${id}`, status, `${createdAt.slice(0, 16).replace('T', ' ')} UTC`, counted(suite.cases, 'case')]
  return [
    ...facts,
    counted(repetitions, 'repetition'),
    judge && `judged by ${modelName(judge)}`,
    rescoredFrom && `answers from run ${rescoredFrom}`,
    spendingCap && `spent ${formatCost({ ...spendingCap, amount: spent })} of ${formatCost(spendingCap)}`,
  ]
    .filter(Boolean)
    .join(' · ')
}

/** The first row is the header. */
export function scoreTable({ scores, targets, judge }: BenchmarkRun): string[][] {
  const headings = SCORE_PARTS.map(part => `${part[0]!.toUpperCase()}${part.slice(1)} /${SCORE_POINTS[part]}`)
  const rows = leaderboard(scores).map(({ target, parts, counts, rank, total, intervals }) => {
    const { label } = targets[target]!
    if (!judge) {
      const objective = intervals.objective
        ? [formatPercent(parts.objective!), formatShareInterval(intervals.objective)]
        : [NONE, NONE]
      return [label, ...objective, passed(counts)]
    }
    const cell = (value: number, max: number, limits: string) => `${formatPoints(value, max)} (${limits})`
    const points = SCORE_PARTS.map(part => {
      const [limits, max] = [intervals[part], SCORE_POINTS[part]]
      return limits ? cell(parts[part]! * max, max, formatInterval(limits, max)) : NONE
    })
    return [
      String(rank ?? NONE),
      label,
      intervals.total ? cell(total!, 100, formatInterval(intervals.total)) : NONE,
      ...points,
      passed(counts),
    ]
  })
  return [
    judge ? ['Rank', 'Target', 'Total /100', ...headings, 'Passed'] : ['Target', 'Objective', '95% interval', 'Passed'],
    ...rows,
  ]
}

/** Input tokens, cache reads, output tokens and cost. */
export function spendCells({ usage, unreported, cost }: Spend): string[] {
  const tokens = [usage.input + usage.cacheWrite, usage.cacheRead, usage.output]
  const atLeast = unreported > 0 ? '≥ ' : ''
  const isKnown = tokens.some(count => count > 0)
  return [
    ...tokens.map(count => (isKnown ? atLeast + count.toLocaleString('en') : NONE)),
    cost ? atLeast + formatCost(cost) : NONE,
  ]
}

export function spendTable({ scores, targets, judge, judgeSpend }: BenchmarkRun): string[][] {
  return [
    ['Target', 'Median', 'p95', 'Input tokens', 'Cache reads', 'Output tokens', 'Cost'],
    ...leaderboard(scores).map(({ target, latencyMs, spend }) => [
      targets[target]!.label,
      ...(latencyMs ? [latencyMs.median, latencyMs.p95].map(formatDuration) : [NONE, NONE]),
      ...spendCells(spend),
    ]),
    ...(judge && judgeSpend ? [[`Judge: ${modelName(judge)}`, NONE, NONE, ...spendCells(judgeSpend)]] : []),
  ]
}

export function runNotes({ failure, notices, judge, scores, targets }: BenchmarkRun): string[] {
  const notes = [...(failure ? [`The run could not go on: ${failure}`] : []), ...notices.map(notice => NOTICES[notice])]
  if (!judge) notes.push('Without an independent judge, results are objective-only and unranked.')
  else notes.push('Brackets hold 95% intervals. Ranks tie unless a paired test separates the totals.')
  for (const { target, unranked, effortDropped, addedCounts } of scores) {
    const { label } = targets[target]!
    const reasons = unranked.flatMap(reason => (reason === 'no-judge' ? [] : UNRANKED[reason]))
    if (reasons.length > 0) notes.push(`${label}${judge ? ' has no rank' : ''}: ${reasons.join('; ')}.`)
    if (addedCounts.error > 0) notes.push(`${label}, on the added safety cases: ${passed(addedCounts)}.`)
    if (effortDropped > 0)
      notes.push(
        `${label}: the route rejected reasoning_effort, so ${counted(effortDropped, 'answer')} came without it.`,
      )
  }
  return notes
}

export function gridCell(results: readonly BenchmarkResult[], target: number): string {
  const outcomes = results.filter(result => result.target === target).map(({ outcome }) => outcome)
  const count = (wanted: Outcome) => outcomes.filter(outcome => outcome === wanted).length
  const graded = outcomes.filter(isScored).length
  const parts = [
    graded > 0 && `${count('pass')}/${graded}`,
    count('error') > 0 && counted(count('error'), 'error'),
    count('skipped') > 0 && 'skipped',
  ]
  return parts.filter(Boolean).join(', ') || NONE
}

function describeCheck({ label, negate, weight: _weight, type, ...fields }: Check): string {
  const details = Object.entries(fields).map(([name, value]) => {
    if (name === 'expect') return `(${describeCheck(value as Check)})`
    if (name === 'checks') return `(${(value as Check[]).map(describeCheck).join('; ')})`
    return ['value', 'path', 'name', 'command'].includes(name)
      ? JSON.stringify(value)
      : `${name}=${JSON.stringify(value)}`
  })
  return label ?? [...(negate ? ['not'] : []), type, ...details].join(' ')
}

export const checkLines = (testCase: RenderedCase, { checks = [] }: BenchmarkResult): string[] =>
  checks.map(
    ({ status, found }, index) =>
      `${status}: ${describeCheck(testCase.checks[index]!)}${found ? `; found ${found}` : ''}`,
  )

export function remarks({ error, skipped, stoppedBy }: BenchmarkResult): string[] {
  return [
    error && `${error.source} error (${[error.code, error.status].filter(Boolean).join(', HTTP ')}): ${error.message}`,
    skipped && `skipped: ${SKIPS[skipped] ?? skipped.replaceAll('-', ' ')}`,
    stoppedBy && `cut short by the limit on ${stoppedBy}`,
  ].filter(remark => remark !== undefined)
}
