/** File ranking: `glob` gives the paths that matter to the request first. It judges by the paths alone. */
import { taskState } from '../../domain/evidence.ts'
import { numberOf, yesNo } from '../../domain/questions.ts'
import { byteLength } from '../../domain/text.ts'
import { defineFeature } from '../feature.ts'
import { saveOriginal, UNSAVED } from '../spill.ts'

export const files = defineFeature('files', ctx => ({
  async afterTool(scene, { call, value, text }) {
    const { minPaths, maxPaths, shownPaths, mode } = scene.options
    const paths = call.name === 'glob' ? (value as { paths: string[] }).paths : []
    if (paths.length < minPaths) return

    const { requests, steps } = await scene.journal()
    const judged = paths.slice(0, maxPaths)
    const judgment = await scene.ask({
      // The results of earlier calls may hold what is in the files, which this feature never sends.
      state: { ...taskState(requests), agent_said: steps.at(-1)?.text ?? '', search: JSON.stringify(call.arguments) },
      questions: judged.map(path => yesNo(`Does the request need this file? ${path}`)),
    })
    const subject = String((call.arguments as { pattern?: string }).pattern)
    const need = judgment.answers.map(numberOf)
    if (judgment.failure || new Set(need).size === 1) {
      return void scene.conclude({
        judgment,
        note: { code: judgment.failure ? 'no-answer' : 'no-preference', subject },
      })
    }

    const ranked = [...judged.keys()]
      .sort((a, b) => need[b]! - need[a]!)
      .map(index => judged[index]!)
      .concat(paths.slice(maxPaths))
    const notes = ['Ordered by likely relevance to the request, not by modification time.']
    if (paths.length > maxPaths) notes.push(`Only the first ${maxPaths} matches were ranked; the rest follow them.`)
    if (paths.length > shownPaths) {
      const place = mode === 'on' ? await saveOriginal(ctx, call, ranked.join('\n')) : UNSAVED
      notes.push(`Showing ${shownPaths} of ${paths.length} paths. All of them, in this order, are ${place}`)
    }
    const result = `${ranked.slice(0, shownPaths).join('\n')}\n\n(${notes.join(' ')})`
    const note = { code: 'ranked', count: judged.length, of: paths.length, subject } as const
    return scene.conclude({ judgment, note, savedBytes: byteLength(text) - byteLength(result) }) ? result : undefined
  },
}))
