/** Puts a folded log in place of a command's output. A judge, if there is one, can only bring folded lines back. */
import type { Context } from '@dsh-works/kit/host'
import { taskState } from '../domain/evidence.ts'
import { foldLines, type Gap } from '../domain/logs/fold.ts'
import type { Interests } from '../domain/logs/worth.ts'
import { numberOf, yesNo } from '../domain/questions.ts'
import { byteLength, excerpt } from '../domain/text.ts'
import type { CommandLog } from './command-log.ts'
import type { Scene, ToolOutput } from './feature.ts'
import { saveOriginal, UNSAVED } from './spill.ts'

/** What DSH admits of a result by default. */
const HOST_MAX_BYTES = 50_000
const MAX_GAPS = 24
const NEEDED = 0.7
/** A fold must save this share to be worth a second read of the original. */
const MIN_SAVING = 0.1

function questionAbout({ lines }: Gap) {
  const sample = [...new Set([0, 0.25, 0.5, 0.75, 1].map(at => lines[Math.round(at * (lines.length - 1))]!))]
  const examples = sample.map(({ text }) => excerpt(text, 200)).join('\n')
  return yesNo(
    `Does the request need a run of ${lines.length} lines like these, beyond what the folded log shows?\n${examples}`,
  )
}

export async function admit(
  ctx: Context,
  scene: Scene<'longLogs'> | Scene<'testLogs'>,
  output: ToolOutput,
  { command, original, lines, markers }: CommandLog,
  interests: Interests,
): Promise<string | undefined> {
  const { maxBytes, mode } = scene.options
  const admitted = Math.min(byteLength(output.text), HOST_MAX_BYTES)
  const isWhole = byteLength(output.text) <= HOST_MAX_BYTES
  const savesLittle = (text: string) => isWhole && byteLength(text) + UNSAVED.length * 2 > admitted * (1 - MIN_SAVING)
  let folded = foldLines(lines, { ...interests, maxBytes })

  let judgment
  if (scene.settings.judge.backEnd !== 'none' && folded.gaps.length > 0 && !savesLittle(folded.text)) {
    const gaps = folded.gaps.toSorted((a, b) => b.lines.length - a.lines.length).slice(0, MAX_GAPS)
    const state = { ...taskState((await scene.journal()).requests), command, folded_log: excerpt(folded.text, 6_000) }
    const { answers } = (judgment = await scene.ask({ state, questions: gaps.map(questionAbout) }))
    const wanted = gaps.filter((_, index) => numberOf(answers[index]) >= NEEDED)
    if (wanted.length > 0) folded = foldLines(lines, { ...interests, maxBytes, wanted })
  }
  if (savesLittle(folded.text))
    return void scene.conclude({ judgment, note: { code: 'little-to-fold', subject: command } })

  const count = folded.gaps.reduce((sum, gap) => sum + gap.lines.length, 0)
  const place = mode === 'on' ? await saveOriginal(ctx, output.call, original) : UNSAVED
  const text = `[Folded log. The line numbers are those of the full output, ${place}]\n${folded.text}${markers}`
  const note = { code: 'folded', count, of: lines.length, subject: command } as const
  return scene.conclude({ judgment, note, savedBytes: admitted - byteLength(text) }) ? text : undefined
}
