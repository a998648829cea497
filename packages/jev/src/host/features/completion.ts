/** Completion checks: before a turn ends, holds the answer against what was recorded, and may ask for another attempt. */
import { currentRequest, taskState } from '../../domain/evidence.ts'
import { excerpt } from '../../domain/text.ts'
import { checkDone } from '../done-check.ts'
import { defineFeature, isSubagent, notice, perAgent } from '../feature.ts'

export const completion = defineFeature('completion', () => {
  const stateOf = perAgent(() => ({ turn: 0, attempts: 0 }))
  return {
    async beforeStop(scene, turn) {
      const { agent, options } = scene
      const state = stateOf(agent)
      if (state.turn !== turn) Object.assign(state, { turn, attempts: 0 })
      const goesOn = () => agent.inbox.nextStep.length > 0
      if (isSubagent(agent) || goesOn() || state.attempts >= options.attempts) return
      const { requests, steps } = await scene.journal()
      const last = steps.at(-1)
      // A goal's round or a subagent's report started this turn, or a tool such as a plan's review ended it.
      if (requests.at(-1)?.turn !== turn || last?.turn !== turn || last.calls.length > 0) return

      const claim = {
        task: currentRequest(requests),
        state: { ...taskState(requests), final_answer: excerpt(last.text, 6_000) },
        steps: steps.slice(0, -1),
      }
      const { problem, ...conclusion } = await checkDone(scene, claim, 'another-attempt')
      if (problem && goesOn()) conclusion.note.code = 'too-late'
      if (!scene.conclude(conclusion)) return
      state.attempts++
      const advice =
        'Finish it if it is undone, or correct your answer. If the check is mistaken, say so in a sentence.'
      agent.steer(
        notice(
          'Completion check',
          `An automatic check compared your answer with this session's record: ${problem}. ${advice}`,
        ),
      )
    },
  }
})
