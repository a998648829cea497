/** A run beside other runs: comparisons, the cases that changed, and trends. */
import { type CasePair, decide, isActive, weigh, WorksError } from '@dsh-works/core'
import type { RequestOf, ResultOf } from '@dsh-works/kit'
import type { Store } from '@dsh-works/kit/host'
import type { BenchApi, CaseChange, RelatedRun, RunComparison, TargetPair } from '../api.ts'
import { changeOf, counterpartsOf, defaultPairs, isSameJudge, passRate } from '../domain/history.ts'
import { caseCount } from '../domain/plan.ts'
import { caseTitle } from '../domain/reports/words.ts'
import { tallyOf } from './execution.ts'
import { ResultStore } from './result-store.ts'
import type { RunRecord, RunStore } from './run-store.ts'

type Request<Name extends 'compare' | 'changes' | 'trend'> = Required<RequestOf<BenchApi, `benchmark.runs/${Name}`>>

const RELATED_RUNS = 100
const TREND_RUNS = 10

function assertTarget({ run }: RunRecord, target: number): void {
  if (target >= run.targets.length)
    throw new WorksError('invalid', `Run ${run.id} has no target at position ${target}.`)
}

export class History {
  private readonly store: Store
  private readonly runs: RunStore

  constructor(store: Store, runs: RunStore) {
    this.store = store
    this.runs = runs
  }

  related(id: string): RelatedRun[] {
    const record = this.runs.get(id)
    return this.runs.sharing(record, Number.MAX_SAFE_INTEGER, RELATED_RUNS).map(({ run, sharedCases }) => ({
      id: run.id,
      createdAt: run.createdAt,
      status: run.status,
      suite: run.suite,
      labels: run.targets.map(({ label }) => label),
      sharedCases,
      counterparts: counterpartsOf(record.run.targets, run.targets),
    }))
  }

  async compare(id: string, baselineId: string, wanted: TargetPair[] | undefined): Promise<RunComparison> {
    const { record, baseline, shared } = this.meet(id, baselineId, wanted ?? [])
    const pairs = wanted ?? defaultPairs(record.run, baseline.run)
    const sameJudge = isSameJudge(record.run, baseline.run)
    const [after, before] = [await this.sidesOf(record), await this.sidesOf(baseline)]
    const weighed = pairs.flatMap((pair, at) => {
      const terms = { family: pairs.length, isSameJudge: sameJudge }
      const evidence = weigh(after[pair.target]!, before[pair.baselineTarget]!, shared, terms)
      return evidence ? [{ ...evidence, at }] : []
    })
    const verdicts = new Map(decide(weighed, pairs.length).map(({ at, ...comparison }) => [at, comparison]))
    return {
      cases: {
        shared: shared.length,
        onlyInRun: caseCount(record.run) - shared.length,
        onlyInBaseline: caseCount(baseline.run) - shared.length,
      },
      isSameJudge: sameJudge,
      pairs: pairs.map((pair, at) => {
        const changed = this.changed(record, baseline, shared, pair)
        const count = (wantedChange: CaseChange) => changed.filter(({ change }) => change === wantedChange).length
        return {
          ...pair,
          comparison: verdicts.get(at) ?? null,
          changes: { broke: count('broke'), fixed: count('fixed'), shifted: count('shifted') },
          lost: changed.filter(({ change, after: now }) => change === 'broke' && now.passed === 0).length,
        }
      }),
    }
  }

  changes(request: Request<'changes'>): ResultOf<BenchApi, 'benchmark.runs/changes'> {
    const { offset, limit } = request
    const { record, baseline, shared } = this.meet(request.id, request.baseline, [request])
    const rows = this.changed(record, baseline, shared, request)
      .filter(({ change }) => change === request.change)
      .sort((a, b) => b.size - a.size)
    const items = rows.slice(offset, offset + limit).map(({ positions: [here, there], before, after }) => ({
      ...this.caseRow(record, here),
      baselineCaseId: this.runs.caseAt(baseline.key, there).id,
      before,
      after,
    }))
    return { total: rows.length, items }
  }

  trend({ id, target, offset, limit }: Request<'trend'>): ResultOf<BenchApi, 'benchmark.runs/trend'> {
    const record = this.runs.get(id)
    assertTarget(record, target)
    const earlier = this.runs.sharing(record, record.key, RELATED_RUNS).flatMap(other => {
      const counterpart = counterpartsOf(record.run.targets, other.run.targets)[target]!
      return counterpart === null ? [] : [{ ...other, target: counterpart }]
    })
    const shown = [{ ...record, target }, ...earlier].slice(0, TREND_RUNS).reverse()
    const columns = shown.map(other => {
      const counts = this.resultsOf(other).passCounts(other.target)
      return new Map(this.runs.sharedPositions(record.key, other.key).map(([here, there]) => [here, counts.get(there)]))
    })
    const rows = Array.from({ length: caseCount(record.run) }, (_, position) => {
      const counts = columns.map(column => column.get(position) ?? null)
      return { position, counts, varies: new Set(counts.flatMap(count => (count ? passRate(count) : []))).size > 1 }
    }).sort((a, b) => Number(b.varies) - Number(a.varies))
    return {
      runs: shown.map(({ run }) => ({ id: run.id, createdAt: run.createdAt })),
      total: rows.length,
      items: rows
        .slice(offset, offset + limit)
        .map(({ position, counts }) => ({ ...this.caseRow(record, position), counts })),
    }
  }

  private resultsOf({ key }: RunRecord): ResultStore {
    return new ResultStore(this.store, key)
  }

  private caseRow({ key }: RunRecord, position: number) {
    const testCase = this.runs.caseAt(key, position)
    return { caseId: testCase.id, title: caseTitle(testCase) }
  }

  private meet(id: string, baselineId: string, pairs: readonly TargetPair[]) {
    if (id === baselineId) throw new WorksError('invalid', 'A run cannot be its own baseline.')
    const [record, baseline] = [this.runs.get(id), this.runs.get(baselineId)]
    const going = [record, baseline].find(({ run }) => isActive(run))
    if (going) throw new WorksError('conflict', `Run ${going.run.id} is still going.`)
    for (const { target, baselineTarget } of pairs) {
      assertTarget(record, target)
      assertTarget(baseline, baselineTarget)
    }
    return { record, baseline, shared: this.runs.sharedPositions(record.key, baseline.key) }
  }

  private async sidesOf(record: RunRecord) {
    const tally = await tallyOf(record.run, this.resultsOf(record))
    return record.run.scores.map(score => ({ score, sheet: tally.sheetOf(score.target) }))
  }

  private changed(record: RunRecord, baseline: RunRecord, shared: readonly CasePair[], pair: TargetPair) {
    const now = this.resultsOf(record).passCounts(pair.target)
    const then = this.resultsOf(baseline).passCounts(pair.baselineTarget)
    return shared.flatMap(positions => {
      const [after, before] = [now.get(positions[0]), then.get(positions[1])]
      if (!before || !after) return []
      const change = changeOf(before, after)
      return change ? [{ positions, change, before, after, size: Math.abs(passRate(after) - passRate(before)) }] : []
    })
  }
}
