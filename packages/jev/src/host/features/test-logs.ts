/** Test-log admission: keeps failures, summaries, and named and slow tests, and folds the routine passes. */
import { currentRequest } from '../../domain/evidence.ts'
import { isTestLog } from '../../domain/logs/lines.ts'
import { testNames } from '../../domain/logs/names.ts'
import { admit } from '../admission.ts'
import { commandLog } from '../command-log.ts'
import { defineFeature } from '../feature.ts'

export const testLogs = defineFeature('testLogs', ctx => ({
  async afterTool(scene, output) {
    const log = await commandLog(output, scene.options.minBytes)
    if (!log || !isTestLog(log.lines)) return
    const names = testNames(`${currentRequest((await scene.journal()).requests)}\n${log.command}`)
    return admit(ctx, scene, output, log, { names, slowMs: scene.options.slowMs })
  },
}))
