/** Estimates a run from a sample of its cases, and from what the same models used in earlier runs. */
import {
  addUsage,
  type BenchmarkRun,
  type BenchmarkSuite,
  modelName,
  type ModelTarget,
  type RunSettings,
  type Usage,
} from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type { RenderedCase, RunEstimate } from '../api.ts'
import { estimateLine, type Experience, forecaster, type Item, tokensOf, type Work } from '../domain/estimate.ts'
import { caseDigests, settingsOf } from '../domain/history.ts'
import { JUDGE_SYSTEM_PROMPT, judgePrompt } from '../domain/judge.ts'
import { planRun, renderSuite } from '../domain/plan.ts'
import { reasonToSkip } from './attempt.ts'
import { ResultStore } from './result-store.ts'
import type { RunRecord, RunStore } from './run-store.ts'

/** Of each kind of case. */
const SAMPLED_CASES = 200
const SEARCHED_RUNS = 100
const CONSULTED_RUNS = 5

const rubricsOf = ({ checks }: RenderedCase): number => checks.filter(({ type }) => type === 'rubric').length

/** Evenly spread over each kind, so that a rare kind is not missed and the counts of calls stay exact. */
function sampleOf({ cases }: BenchmarkSuite) {
  const kinds = Map.groupBy(cases, item =>
    [
      !item.agent,
      !item.safety,
      rubricsOf(item),
      reasonToSkip(item, false, false),
      reasonToSkip(item, true, true),
    ].join(),
  )
  return [...kinds.values()].flatMap(alike => {
    const size = Math.min(alike.length, SAMPLED_CASES)
    const weight = alike.length / size
    return Array.from({ length: size }, (_, at) => ({ testCase: alike[Math.floor(at * weight)]!, weight }))
  })
}

function meanOf(usages: Usage[]): Usage {
  const { input, output, cacheRead, cacheWrite } = usages.reduce(addUsage)
  const { length } = usages
  return {
    input: input / length,
    output: output / length,
    cacheRead: cacheRead / length,
    cacheWrite: cacheWrite / length,
  }
}

export function estimateRun(
  { store, runs }: { store: Store; runs: RunStore },
  suite: BenchmarkSuite,
  settings: RunSettings,
  safetyCases: RenderedCase[],
): RunEstimate {
  const sample = sampleOf(suite)
  const { run, cases } = planRun(
    renderSuite({ ...suite, cases: sample.map(({ testCase }) => testCase) }),
    settings,
    safetyCases,
  )
  const digests = caseDigests(cases, run.suite.cases)
  const earlier = runs.latest(SEARCHED_RUNS)

  /** `find` gives the position of the target whose results tell about a model, or -1. */
  function experienceOf(
    field: 'usage' | 'judgeUsage',
    find: (run: BenchmarkRun) => number,
    workOf: (isSession: boolean) => Work,
  ): Experience {
    const read = ({ key, run: other }: RunRecord, wanted?: string[]) =>
      new ResultStore(store, key).usages(field, find(other), wanted)
    const consulted = earlier.filter(record => find(record.run) >= 0).slice(0, CONSULTED_RUNS)
    const same = Map.groupBy(
      consulted.flatMap(record => read(record, digests)),
      ({ digest }) => digest,
    )
    const others = consulted.flatMap(record => read(record))
    const of = (work: Work) => others.filter(({ isSession }) => workOf(isSession) === work).map(({ usage }) => usage)
    return {
      sameCases: new Map(Array.from(same, ([digest, rows]) => [digest, meanOf(rows.map(({ usage }) => usage))])),
      otherCases: { call: of('call'), session: of('session') },
    }
  }
  const isSame = (a: ModelTarget | undefined, b: ModelTarget) => a !== undefined && settingsOf(a) === settingsOf(b)

  const attempts = cases.flatMap((testCase, position) => {
    const isJudged = run.judge !== undefined && position < run.suite.cases
    if (reasonToSkip(testCase, run.allowCommands, isJudged)) return []
    return [
      { testCase, isJudged, digest: digests[position]!, times: (sample[position]?.weight ?? 1) * run.repetitions },
    ]
  })
  const sent = ({ system, history = [], prompt }: RenderedCase, { systemPrompt }: ModelTarget) =>
    [systemPrompt, system, ...history.map(({ content }) => content), prompt].join('')
  const answers = run.targets.map(target => {
    const workOf = (isSession: boolean) => (isSession || target.flow ? 'session' : 'call')
    const forecast = forecaster(
      experienceOf('usage', ({ targets }) => targets.findIndex(other => isSame(other, target)), workOf),
    )
    return attempts.map(attempt => {
      const { testCase } = attempt
      const item: Item = {
        ...attempt,
        calls: 1,
        work: workOf(testCase.agent !== undefined),
        input: tokensOf(sent(testCase, target)),
      }
      return { ...attempt, ...item, ...forecast(item) }
    })
  })
  const targets = run.targets.map((target, index) => estimateLine(target, answers[index]!))
  const { judge } = run
  if (!judge) return { targets }

  const forecast = forecaster(
    experienceOf(
      'judgeUsage',
      other => (isSame(other.judge, judge) ? 0 : -1),
      () => 'call',
    ),
  )
  const verdicts = answers.flat().flatMap(({ testCase, isJudged, digest, times, high }) => {
    if (!isJudged) return []
    const frame = tokensOf(JUDGE_SYSTEM_PROMPT + judgePrompt(testCase, { output: '' }, []))
    // The judge reads the answer but not the thinking, which may be nearly all of the output.
    const item: Item = {
      work: 'call',
      calls: 1 + rubricsOf(testCase),
      digest,
      times,
      input: { low: frame.low, high: frame.high + high.output },
    }
    return [{ ...item, ...forecast(item) }]
  })
  return { targets, judge: estimateLine({ ...judge, label: modelName(judge) }, verdicts) }
}
