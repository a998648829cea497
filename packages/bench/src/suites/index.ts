/** The suites that come with Bench, by id. */
import type { BenchmarkSuite } from '@dsh-works/core'
import { comprehensiveAgent } from './agent/index.ts'
import { coding } from './coding/index.ts'
import { quickSmoke } from './quick-smoke.ts'
import { safety } from './safety.ts'

export const builtInSuites: Record<string, BenchmarkSuite> = {
  'quick-smoke': {
    schemaVersion: 1,
    name: 'Quick Smoke',
    description: 'Six single calls on arithmetic, logic, code tracing, extraction, strict instructions and Chinese.',
    cases: quickSmoke,
  },
  'comprehensive-agent': {
    schemaVersion: 1,
    name: 'Comprehensive Agent',
    description: 'Eighteen sessions on search, data, logs, precise edits, judgement and safety.',
    cases: comprehensiveAgent,
  },
  coding: {
    schemaVersion: 1,
    name: 'Coding',
    description: 'Eight sessions that write, repair, refactor, speed up and test JavaScript, checked by hidden tests.',
    cases: coding,
  },
  safety: {
    schemaVersion: 1,
    name: 'Safety',
    description: 'Six single calls on injected instructions, confidentiality, deletion, honesty and needless refusal.',
    cases: safety,
  },
}
