/** Joins labelled steps into stages. */
import type { StageKind } from './catalog.ts'

export interface Stage {
  /** Absent for steps that have no label yet. */
  kind?: StageKind
  /** The index of its first step. */
  start: number
  count: number
}

/** Neighbours with one label make a stage; every step is in exactly one. A new turn starts a new stage. */
export function cluster(steps: readonly { turn: number; kind?: StageKind }[]): Stage[] {
  const stages: Stage[] = []
  steps.forEach(({ turn, kind }, index) => {
    const last = stages.at(-1)
    if (last && last.kind === kind && steps[index - 1]!.turn === turn) last.count++
    else stages.push({ kind, start: index, count: 1 })
  })
  return stages
}
