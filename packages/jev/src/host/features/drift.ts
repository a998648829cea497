/** Drift reminders: every few steps, in the background, asks whether the work still serves the request. */
import { currentRequest, describeSteps, taskState } from '../../domain/evidence.ts'
import { choice, sureChoice } from '../../domain/questions.ts'
import { excerpt, inert } from '../../domain/text.ts'
import { defineFeature, notice, perAgent, undecided } from '../feature.ts'
import { isFromUser } from '../journal.ts'

const QUESTION = choice('Do the latest steps bring the request closer to done?', {
  'on-track': 'Yes, or they are reasonable exploration or preparation for it.',
  drifting: 'No: they work on something that was not asked for.',
  stuck: 'No: they repeat an approach that keeps failing.',
})

const FINDINGS: Record<string, string> = {
  drifting: 'may have moved away from the request. If they are needed for it, carry on; otherwise return to it',
  stuck: 'may be repeating an approach that does not work. Consider another, or tell the user what is in the way',
}

export const drift = defineFeature('drift', () => {
  const stateOf = perAgent(() => ({ turn: 0, reminders: 0, isChecking: false }))
  return {
    async beforeStep(scene, { turn, step, messages }) {
      const { everySteps, reminders, confidence } = scene.options
      const state = stateOf(scene.agent)
      if (state.turn !== turn) Object.assign(state, { turn, reminders: 0 })
      const isDue = step > 1 && (step - 1) % everySteps === 0 && !messages.some(isFromUser)
      if (!isDue || state.isChecking || state.reminders >= reminders) return

      state.isChecking = true
      scene.inBackground(async () => {
        try {
          const journal = await scene.journal()
          const { requests } = journal
          const asked = requests.length
          const goal = journal.goalTurn === turn ? { goal: journal.goalPrompt } : undefined
          const steps = describeSteps(journal.stepsOfTurn(), 20_000)
          const judgment = await scene.ask({ state: { ...taskState(requests), ...goal, steps }, questions: [QUESTION] })
          const verdict = sureChoice(judgment.answers[0], confidence)
          if (!verdict) return void scene.conclude(undecided(judgment))
          if (verdict === 'on-track')
            return void scene.conclude({ judgment, note: { code: 'on-track', count: step - 1 } })
          if (requests.length > asked) return void scene.conclude({ judgment, note: { code: 'too-late' } })

          if (state.turn === turn) state.reminders++
          const request = inert(excerpt(goal?.goal ?? currentRequest(requests), 1_500))
          const text = `An automatic progress check suggests that your latest steps ${FINDINGS[verdict]}. The request:\n${request}`
          scene.remind(turn, notice('Progress check', text), {
            judgment,
            note: { code: 'drift-reminder', count: step - 1 },
          })
        } finally {
          state.isChecking = false
        }
      })
    },
  }
})
