/** What the solutions are written with. */

export interface Step {
  name: string
  arguments: Record<string, unknown>
}

export interface Solution {
  /** Tool calls, one for each model step, made before the answer. */
  steps?: Step[]
  answer: string
}

/** By case id. The wrong solution is the plausible mistake that the case is built to catch. */
export type Solutions = Record<string, { right: Solution; wrong: Solution }>

export const json = (value: unknown): string => JSON.stringify(value, null, 2)
