/** Answers the example request of the UHP settings page. */
import type { Reply, ScriptedRequest } from '@dsh-works/scripted-model'

const HAIKU = 'A request comes in\nthe scripted model answers\nno real poet here\n'

export function uhpReply({ prompt, step }: ScriptedRequest): Reply | undefined {
  if (!prompt.includes('Write a haiku to haiku.txt') || step > 1) return undefined
  if (step === 1) return { text: 'I wrote the haiku to haiku.txt.' }
  return { toolCalls: [{ name: 'write', arguments: { file_path: 'haiku.txt', content: HAIKU } }] }
}
