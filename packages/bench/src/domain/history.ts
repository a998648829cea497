/** What makes a case or a target of one run the same as one of another, and how a case has changed between them. */
import { createHash } from 'node:crypto'
import { type BenchmarkRun, modelName, type ModelTarget } from '@dsh-works/core'
import { isRecord } from '@dsh-works/kit/documents/scalars'
import type { CaseChange, PassCount, RenderedCase, TargetPair } from '../api.ts'

/** JSON that does not depend on the order of keys. */
export const canonical = (value: unknown): string =>
  JSON.stringify(value ?? null, (_key, item: unknown) =>
    isRecord(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  )

/** A digest for each content. Copies are numbered, so that each meets one copy in another run. */
export function digestsOf(contents: readonly unknown[]): string[] {
  const copies = new Map<string, number>()
  return contents.map(content => {
    const digest = createHash('sha256').update(canonical(content)).digest('base64url').slice(0, 22)
    const copy = copies.get(digest) ?? 0
    copies.set(digest, copy + 1)
    return `${digest}${copy || ''}`
  })
}

/** All that is asked and checked counts; names do not. Cases from `ownCases` on were added, and are scored otherwise. */
export const caseDigests = (cases: readonly RenderedCase[], ownCases: number): string[] =>
  digestsOf(
    cases.map(({ id: _id, title: _title, checks, ...content }, position) => ({
      ...content,
      checks: checks.map(({ label: _label, ...check }) => check),
      isAdded: position >= ownCases,
    })),
  )

/** What decides a model's answers. */
export const settingsOf = ({ label: _label, price: _price, ...settings }: ModelTarget): string => canonical(settings)

export const isSameJudge = ({ judge: a }: Pick<BenchmarkRun, 'judge'>, { judge: b }: Pick<BenchmarkRun, 'judge'>) =>
  (a && settingsOf(a)) === (b && settingsOf(b))

type Target = BenchmarkRun['targets'][number]
const LIKENESSES: ((target: Target) => string)[] = [
  target => `${settingsOf(target)} ${target.label}`,
  settingsOf,
  ({ label }) => label,
  ({ flow, ...model }) => flow?.id ?? modelName(model),
]

/** For each target, the other run's with the same settings, or else the same label, or else the same model or flow. */
export function counterpartsOf(targets: readonly Target[], others: readonly Target[]): (number | null)[] {
  const found: (number | null)[] = targets.map(() => null)
  for (const likeness of LIKENESSES) {
    const keys = others.map(likeness)
    targets.forEach((target, index) => {
      const wanted = likeness(target)
      const at = keys.findIndex((key, other) => key === wanted && !found.includes(other))
      if (at >= 0) found[index] ??= at
    })
  }
  return found
}

/** Two runs of one target each are paired whatever the targets are: that is how a change of model is tried. */
export function defaultPairs(run: BenchmarkRun, baseline: BenchmarkRun): TargetPair[] {
  if (run.targets.length === 1 && baseline.targets.length === 1) return [{ target: 0, baselineTarget: 0 }]
  return counterpartsOf(run.targets, baseline.targets).flatMap((baselineTarget, target) =>
    baselineTarget === null ? [] : [{ target, baselineTarget }],
  )
}

export const passRate = ({ passed, graded }: PassCount): number => passed / graded

export function changeOf(before: PassCount, after: PassCount): CaseChange | undefined {
  const [was, is] = [passRate(before), passRate(after)]
  if (was === is) return undefined
  return was === 1 ? 'broke' : is === 1 ? 'fixed' : 'shifted'
}
