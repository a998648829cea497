/** The features that act in a session, in the order in which their hooks run. Stage navigation has no hook. */
import { approval } from './approval.ts'
import { completion } from './completion.ts'
import { drift } from './drift.ts'
import { files } from './files.ts'
import { findings } from './findings.ts'
import { goals } from './goals.ts'
import { instructions } from './instructions.ts'
import { interjections } from './interjections.ts'
import { longLogs } from './long-logs.ts'
import { skills } from './skills.ts'
import { testLogs } from './test-logs.ts'

// Interjections come first: they decide which of the user's messages the others see.
export const FEATURE_MODULES = [
  interjections,
  findings,
  skills,
  files,
  drift,
  completion,
  goals,
  instructions,
  testLogs,
  longLogs,
  approval,
]
