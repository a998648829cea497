/** A right and a wrong solution to every built-in case, for tests and the offline demo. The plugin never imports this. */
import { builtInSuites } from '../suites/index.ts'
import { changes } from './agent/changes.ts'
import { findings } from './agent/findings.ts'
import { fromCode } from './coding/from-code.ts'
import { fromSpec } from './coding/from-spec.ts'
import { plain } from './plain.ts'
import type { Solution, Solutions } from './steps.ts'

export type { Solution }

const byCase: Solutions = { ...plain, ...findings, ...changes, ...fromSpec, ...fromCode }

export const solutions: Record<string, { prompt: string; right: Solution; wrong: Solution }> = Object.fromEntries(
  Object.values(builtInSuites)
    .flatMap(suite => suite.cases)
    .map(({ id, prompt }) => {
      const pair = byCase[id]
      if (!pair) throw new Error(`The built-in case ${id} has no solutions`)
      return [id, { prompt, ...pair }]
    }),
)
