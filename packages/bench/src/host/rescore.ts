/** Takes the answers of one run into a new one, with as much of their grading as still holds. */
import { setImmediate as nextTurn } from 'node:timers/promises'
import { type BenchmarkResult, type Check, type CheckResult, messageOf, modelName, WorksError } from '@dsh-works/core'
import type { RenderedCase } from '../api.ts'
import { canonical, digestsOf, isSameJudge } from '../domain/history.ts'
import { pagesOf, type RunPlan } from '../domain/plan.ts'
import { isClipped, reasonToSkip, uncheckable } from './attempt.ts'
import { runChecks } from './checker.ts'
import type { ResultStore, SeededResult } from './result-store.ts'

/** An answer belongs to what was asked, whatever the case's id and checks. */
const questionsOf = (cases: readonly RenderedCase[]) =>
  digestsOf(cases.map(({ prompt, system, history, agent }) => ({ prompt, system, history, agent })))

const demandOf = ({ label: _label, weight: _weight, ...check }: Check, { checkerFiles }: RenderedCase) =>
  canonical([check, check.type === 'command' && checkerFiles])

interface Change {
  before: RenderedCase
  after: RenderedCase
  isSameJudge: boolean
}

/** What needs the workspace, or tool calls that were cut, can only keep its earlier result. Undefined if it has none. */
async function sessionChecks({ before, after }: Change, stored: BenchmarkResult): Promise<CheckResult[] | undefined> {
  const { output, latencyMs, toolCalls = [] } = stored
  const isGone = (check: Check) =>
    check.type === 'file' ||
    check.type === 'command' ||
    (check.type === 'tool-call' && check.expect !== undefined && toolCalls.some(call => isClipped(call.arguments)))
  const earlier = new Map(before.checks.map((check, at) => [demandOf(check, before), stored.checks?.[at]]))
  const evidence = { output, toolCalls, latencyMs, truncated: stored.stoppedBy === 'tokens' }
  const remade = await runChecks({ ...after, checks: after.checks.filter(check => !isGone(check)) }, evidence)
  const checks = after.checks.map(check => (isGone(check) ? earlier.get(demandOf(check, after)) : remade.shift()))
  return checks.every(check => check !== undefined) ? checks : undefined
}

/** The judge's usage is stored as one sum, so with a rubric check on either side all of the judging is done again. */
function keepsVerdict({ before, after, isSameJudge: isSame }: Change): boolean {
  const hasRubricCheck = [...before.checks, ...after.checks].some(({ type }) => type === 'rubric')
  return isSame && !hasRubricCheck && before.rubric === after.rubric && before.reference === after.reference
}

type Seed = Omit<SeededResult, 'position'>

/** Without a `change`, the earlier run did not have the case. */
async function seedOf(
  change: Change | undefined,
  blank: BenchmarkResult,
  stored: BenchmarkResult | undefined,
): Promise<Seed> {
  const skip = (skipped: BenchmarkResult['skipped']): Seed => ({
    state: 'done',
    result: { ...blank, outcome: 'skipped', skipped },
  })
  if (!change || stored?.outcome === 'skipped') return skip('no-stored-answer')
  if (stored?.latencyMs === undefined) {
    const missing = {
      source: 'provider',
      code: 'NO_ANSWER',
      message: 'The earlier run did not make this attempt.',
    } as const
    return { state: 'done', result: { ...blank, error: stored?.error ?? missing } }
  }
  const { output, toolCalls, latencyMs, usage, stoppedBy, effortDropped, judge, judgeUsage } = stored
  const verdict = judge && keepsVerdict(change) ? { judge, judgeUsage } : {}
  const answer = { ...blank, output, toolCalls, latencyMs, usage, stoppedBy, effortDropped, ...verdict }
  if (!change.after.agent || reasonToSkip(change.after, true, true)) return { state: 'answered', result: answer }
  try {
    const checks = await sessionChecks(change, stored)
    return checks ? { state: 'answered', result: { ...answer, checks } } : skip('workspace-gone')
  } catch (error) {
    return { state: 'done', result: uncheckable(answer, messageOf(error)) }
  }
}

/** A row for every attempt of `plan`, so that none is left for a target to make. */
export async function seedsFor(plan: RunPlan, source: RunPlan, results: ResultStore): Promise<SeededResult[]> {
  const { run, cases } = plan
  const asked = new Map(questionsOf(source.cases).map((question, position) => [question, position]))
  const origins = questionsOf(cases).map(question => asked.get(question))
  if (origins.slice(0, run.suite.cases).every(origin => origin === undefined)) {
    throw new WorksError('invalid', 'The run answered none of these cases. A changed prompt needs a new run.')
  }
  const isSame = isSameJudge(run, source.run)
  const seeds: SeededResult[] = []
  for (const { from, to } of pagesOf(run)) {
    for (let position = from; position < Math.min(to, cases.length); position++) {
      const [after, origin] = [cases[position]!, origins[position]]
      const change =
        origin === undefined
          ? undefined
          : { before: source.cases[origin]!, after, isSameJudge: isSame && position < run.suite.cases }
      const stored = origin === undefined ? [] : results.between(origin, origin + 1)
      const byAttempt = new Map(stored.map(({ result }) => [`${result.target}/${result.repetition}`, result]))
      for (const [target, model] of run.targets.map(modelName).entries()) {
        for (let repetition = 1; repetition <= run.repetitions; repetition++) {
          const blank: BenchmarkResult = { caseId: after.id, target, model, repetition, output: '', outcome: 'error' }
          seeds.push({ position, ...(await seedOf(change, blank, byAttempt.get(`${target}/${repetition}`))) })
        }
      }
    }
    await nextTurn()
  }
  return seeds
}
