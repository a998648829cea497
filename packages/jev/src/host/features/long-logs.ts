/** Long-log admission: folds progress and repetition out of a finished command's output. */
import { isTestLog } from '../../domain/logs/lines.ts'
import { admit } from '../admission.ts'
import { commandLog } from '../command-log.ts'
import { defineFeature } from '../feature.ts'

export const longLogs = defineFeature('longLogs', ctx => ({
  async afterTool(scene, output) {
    const log = await commandLog(output, scene.options.minBytes)
    // Dropping passing tests is the other feature's decision.
    if (!log || (scene.settings.features.testLogs.mode !== 'off' && isTestLog(log.lines))) return
    return admit(ctx, scene, output, log, { keepPasses: true })
  },
}))
