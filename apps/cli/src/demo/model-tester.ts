/** Answers the Model tester's prompts. The hasty model skips the tool, to show what a failure looks like. */
import { AGENT_TOOL, defaultTuning } from '@dsh-works/model-tester/modes'
import type { Reply, ScriptedRequest } from '@dsh-works/scripted-model'

const SENTENCE = 'This is scripted text, sent at a set pace so that the tester has something to time. '

export function testerReply({ model, prompt, tools, turns, step }: ScriptedRequest): Reply | undefined {
  if (tools.includes(AGENT_TOOL.name)) {
    if (model === 'scripted-hasty') return { text: 'The code is probably 1234.' }
    if (step === 0) return { toolCalls: [{ name: AGENT_TOOL.name, arguments: { order: 'blue kettle' } }] }
    return { text: `The tool gave ${turns.at(-1)?.text}. ${SENTENCE.repeat(4)}` }
  }
  const reasoning = model === 'scripted-careful' ? SENTENCE.repeat(6) : undefined
  if (prompt === defaultTuning('quick').prompt) return { reasoning, text: SENTENCE.repeat(10) }
  return prompt === defaultTuning('throughput').prompt ? { reasoning, text: SENTENCE.repeat(30) } : undefined
}
