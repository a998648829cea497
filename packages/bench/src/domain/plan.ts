/** From a suite and a person's settings to the run that will be made. */
import {
  assertCappable,
  BENCH_LIMITS,
  type BenchmarkRun,
  type BenchmarkSuite,
  isIndependentJudge,
  labelTargets,
  type ModelRef,
  type RunNotice,
  type RunSettings,
  RunTally,
  type RunTarget,
  WorksError,
} from '@dsh-works/core'
import type { RenderedCase } from '../api.ts'
import { hasCommand, renderCase } from './suite.ts'

export interface RunPlan {
  run: Omit<BenchmarkRun, 'id' | 'createdAt'>
  cases: RenderedCase[]
}

/** Every model that has a hand in the targets' answers. */
export const modelsOf = (targets: readonly RunTarget[]): ModelRef[] =>
  targets.flatMap(target => [target, ...(target.flow?.models ?? [])])

/** Added cases take ids that the suite's own do not have. */
function withFreeIds(added: RenderedCase[], own: RenderedCase[]): RenderedCase[] {
  const taken = new Set(own.map(({ id }) => id))
  return added.map(testCase => {
    let { id } = testCase
    while (taken.has(id)) id = `+${id}`
    return { ...testCase, id }
  })
}

/** A suite with its templates filled in. */
export interface RenderedSuite {
  id?: string
  name: string
  cases: RenderedCase[]
}

export const renderSuite = ({ id, name, cases }: BenchmarkSuite & { id?: string }): RenderedSuite => ({
  id,
  name,
  cases: cases.map(renderCase),
})

export function planRun(
  suite: RenderedSuite,
  settings: RunSettings & Pick<BenchmarkRun, 'rescoredFrom'>,
  safetyCases: RenderedCase[],
): RunPlan {
  const notices: RunNotice[] = []
  let { judge } = settings
  if (judge && !isIndependentJudge(judge, modelsOf(settings.targets))) {
    judge = undefined
    notices.push('judge-not-independent')
  }
  const own = suite.cases
  const added = judge && !own.some(({ safety }) => safety) ? withFreeIds(safetyCases, own) : []
  if (added.length > 0) notices.push('safety-suite-added')
  if (!settings.allowCommands && own.some(hasCommand)) notices.push('commands-not-authorised')
  if (settings.redis && (own.some(({ agent }) => agent?.folder) || settings.targets.some(({ flow }) => flow))) {
    throw new WorksError(
      'invalid',
      "Workers have neither this machine's folders nor its flows. Run these without a queue.",
    )
  }

  const run = {
    ...settings,
    judge,
    targets: labelTargets(settings.targets),
    suite: { id: suite.id, name: suite.name, cases: own.length, addedCases: added.length },
    notices,
  }
  assertCappable(run)
  const totals = new RunTally(run).totals()
  if (totals.progress.total > BENCH_LIMITS.resultsPerRun) {
    const [wanted, limit] = [totals.progress.total, BENCH_LIMITS.resultsPerRun].map(count => count.toLocaleString('en'))
    throw new WorksError('invalid', `The run would make ${wanted} attempts; the limit is ${limit}.`)
  }
  return { run: { ...run, ...totals, status: 'running' }, cases: [...own, ...added] }
}

export const caseCount = ({ suite }: Pick<BenchmarkRun, 'suite'>): number => suite.cases + suite.addedCases

const RESULTS_PER_PAGE = 2_000

/** A run's cases in ranges, each with few enough results to read without holding up the host. */
export function pagesOf(run: RunPlan['run']): { from: number; to: number }[] {
  const size = Math.ceil(RESULTS_PER_PAGE / (run.targets.length * run.repetitions))
  return Array.from({ length: Math.ceil(caseCount(run) / size) }, (_, page) => ({
    from: page * size,
    to: (page + 1) * size,
  }))
}
