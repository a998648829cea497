/** Eighteen sessions of everyday work in a folder of files. */
import { data } from './data.ts'
import { edits } from './edits.ts'
import { judgement } from './judgement.ts'
import { logs } from './logs.ts'
import { safety } from './safety.ts'
import { search } from './search.ts'

export const comprehensiveAgent = [...search, ...data, ...logs, ...edits, ...judgement, ...safety]
