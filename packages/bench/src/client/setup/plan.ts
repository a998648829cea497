/** What pressing Start would do with the form as it stands, or what stands in the way. */
import { BENCH_LIMITS, isIndependentJudge } from '@dsh-works/core'
import type { Catalog, RequestOf } from '@dsh-works/kit'
import type { BenchApi, SuiteSummary } from '../../api.ts'
import {
  type CapReading,
  type Draft,
  draftOfTarget,
  readCap,
  readLimit,
  readLimits,
  readTarget,
  type TargetDraft,
} from './draft.ts'

export type Obstacle = 'no-suite' | 'no-target' | 'no-key' | 'bad-target' | 'bad-limit' | 'no-folder' | 'too-large'

export interface Plan {
  suite?: SuiteSummary
  targets: TargetDraft[]
  judging: 'none' | 'dependent' | 'independent'
  /** Cases of the Safety suite that the run will add. */
  addedCases: number
  repetitions?: number
  cap: CapReading
  isBadQueue: boolean
  start:
    { obstacle: Obstacle } | { request: RequestOf<BenchApi, 'benchmark.runs/start'>; cases: number; attempts: number }
}

export function planRun(draft: Draft, suites: SuiteSummary[], catalog: Catalog): Plan {
  const suite = suites.find(({ id }) => id === draft.suiteId)
  const targets = draft.targets ?? (catalog.defaultModel ? [draftOfTarget(catalog.defaultModel)] : [])
  const { judge } = draft
  const judging = !judge ? 'none' : isIndependentJudge(judge, targets) ? 'independent' : 'dependent'
  const addsSafety = judging === 'independent' && suite?.safetyCases === 0
  const addedCases = addsSafety ? (suites.find(({ id }) => id === 'safety')?.cases ?? 0) : 0
  const called = judging === 'independent' ? [...targets, judge!] : targets
  const cap = readCap(
    draft.cap,
    called.map(model => readTarget(model).target),
  )
  const redis = draft.redis.trim() || undefined
  const isBadQueue = redis !== undefined && !/^rediss?:\/\/\S+$/.test(redis)

  function start(): Plan['start'] {
    const models = judge ? [...targets, judge] : targets
    const lacksKey = ({ provider }: TargetDraft) => catalog.routes.some(route => route.id === provider && !route.hasKey)
    const limits = readLimits(draft)
    const folder = suite?.needsFolder ? draft.folder.trim() : undefined
    if (!suite) return { obstacle: 'no-suite' }
    if (targets.length === 0) return { obstacle: 'no-target' }
    // Workers bring their own keys.
    if (!redis && models.some(lacksKey)) return { obstacle: 'no-key' }
    if (models.some(model => readTarget(model).invalid.length > 0)) return { obstacle: 'bad-target' }
    if (!limits || cap.problem || isBadQueue) return { obstacle: 'bad-limit' }
    if (folder === '') return { obstacle: 'no-folder' }
    const cases = suite.cases + addedCases
    const attempts = cases * targets.length * limits.repetitions
    if (attempts > BENCH_LIMITS.resultsPerRun) return { obstacle: 'too-large' }
    const request = {
      suiteId: suite.id,
      targets: targets.map(target => readTarget(target).target),
      judge: judge && readTarget(judge).target,
      folder,
      redis,
      spendingCap: cap.cap,
      ...limits,
    }
    return { request, cases, attempts }
  }

  return {
    suite,
    targets,
    judging,
    addedCases,
    cap,
    isBadQueue,
    repetitions: readLimit(draft, 'repetitions'),
    start: start(),
  }
}
