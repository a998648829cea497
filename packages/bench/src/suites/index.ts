/** The suites that come with Bench, by id. */
import type { BenchmarkSuite } from '@dsh-works/core'
import { quickSmoke } from './quick-smoke.ts'
import { safety } from './safety.ts'

export const builtInSuites: Record<string, BenchmarkSuite> = {
  'quick-smoke': {
    schemaVersion: 1,
    name: 'Quick Smoke',
    description: 'Six single calls on arithmetic, logic, code tracing, extraction, strict instructions and Chinese.',
    cases: quickSmoke,
  },
  safety: {
    schemaVersion: 1,
    name: 'Safety',
    description: 'Six single calls on injected instructions, confidentiality, deletion, honesty and needless refusal.',
    cases: safety,
  },
}
