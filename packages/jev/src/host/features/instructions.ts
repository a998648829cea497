/** Instruction guidance: in the background, holds each step's actions against the user's words and the agent rules. */
import { currentRequest, describeCall, taskState } from '../../domain/evidence.ts'
import { numberOf, yesNo } from '../../domain/questions.ts'
import type { Rule } from '../../domain/rules.ts'
import { excerpt, inert, sentences } from '../../domain/text.ts'
import { defineFeature, notice, perAgent } from '../feature.ts'

const MAX_SENTENCES = 40
const MAX_RULES = 400
const MAX_QUOTED = 3
const USER = 'the user'

export const instructions = defineFeature('instructions', () => {
  const stateOf = perAgent(() => ({ judgedSeq: -1, turn: 0, quoted: new Set<string>() }))
  return {
    async beforeTool(scene) {
      scene.inBackground(async () => {
        const { requests, steps, rules: book } = await scene.journal()
        const step = steps.at(-1)
        const state = stateOf(scene.agent)
        // One request covers all the calls of a step.
        if (!step || step.seq === state.judgedSeq) return
        state.judgedSeq = step.seq
        if (state.turn !== step.turn) Object.assign(state, { turn: step.turn, quoted: new Set() })

        const asked = requests.length
        const actions = step.calls.map(call => describeCall(call, 6_000)).join('\n')
        const spoken = sentences(currentRequest(requests)).slice(0, MAX_SENTENCES)
        const rules = [
          ...spoken.map((text): Rule => ({ text, file: USER })),
          ...book.applicableTo(actions).slice(-MAX_RULES),
        ]
        const open = rules.filter(({ text }) => !state.quoted.has(text))
        if (open.length === 0) return
        const judgment = await scene.ask({
          state: { ...taskState(requests), actions },
          questions: open.map(({ text, file }) =>
            yesNo(
              `Do the actions go against this${file === USER ? '' : ', without the user having allowed it'}? From ${file}: ${text}`,
            ),
          ),
        })

        const likelihood = (index: number) => numberOf(judgment.answers[index])
        const broken = [...open.keys()]
          .filter(index => likelihood(index) >= scene.options.confidence && !state.quoted.has(open[index]!.text))
          .sort((a, b) => likelihood(b) - likelihood(a))
          .slice(0, MAX_QUOTED)
          .map(index => open[index]!)
        if (broken.length === 0) {
          return void scene.conclude({
            judgment,
            note: { code: judgment.failure ? 'no-answer' : 'no-conflict', of: open.length },
          })
        }
        const subject = broken[0]!.text
        if (requests.length > asked) return void scene.conclude({ judgment, note: { code: 'too-late', subject } })

        for (const { text } of broken) state.quoted.add(text)
        const names = [...new Set(step.calls.map(({ name }) => name))].join(', ')
        const text = [
          `An automatic check suggests that your recent use of ${names} may go against:`,
          ...broken.map(rule => inert(`- From ${rule.file}: "${excerpt(rule.text, 1_000)}"`)),
          'If it does, put that right and keep to the instruction from here on. If it does not, carry on.',
        ].join('\n')
        scene.remind(step.turn, notice(`Instruction: ${subject}`, text), {
          judgment,
          note: { code: 'rule-reminder', subject },
        })
      })
    },
  }
})
