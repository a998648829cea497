/** Eight sessions whose code is checked by assertions that the agent never sees. */
import { catchMutants } from './catch-mutants.ts'
import { fasterPairing } from './faster-pairing.ts'
import { lanes } from './lanes.ts'
import { optionsRefactor } from './options-refactor.ts'
import { repairCache } from './repair-cache.ts'
import { selectPages } from './select-pages.ts'
import { splitRefund } from './split-refund.ts'
import { undoGroups } from './undo-groups.ts'

export const coding = [
  splitRefund,
  selectPages,
  lanes,
  repairCache,
  undoGroups,
  optionsRefactor,
  fasterPairing,
  catchMutants,
]
