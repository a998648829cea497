/** Replays the known solutions to Bench's built-in cases, and judges by recognising them. */
import { crc32 } from 'node:zlib'
import { solutions } from '@dsh-works/bench/solutions'
import type { Reply, ScriptedRequest } from '@dsh-works/scripted-model'

/** One case in this many gets the wrong solution. */
const MISTAKE_EVERY: Record<string, number> = { 'scripted-careful': 9, 'scripted-hasty': 3 }

function verdict(answer: string, right: string | undefined): Reply {
  const isRight = right !== undefined && answer.trim() === right.trim()
  const reason = `Scripted verdict: this is ${isRight ? '' : 'not '}the known right answer, word for word.`
  return { text: JSON.stringify({ reason, score: isRight ? 1 : 0 }) }
}

export function benchReply({ model, prompt, step }: ScriptedRequest): Reply | undefined {
  const [id, solution] = Object.entries(solutions).find(([, known]) => prompt.includes(known.prompt)) ?? []
  const judged = /<(answer-\w+)>\n([\s\S]*)\n<\/\1>$/.exec(prompt)?.[2]
  if (judged !== undefined) return verdict(judged, solution?.right.answer)
  if (!solution) return undefined
  const { steps = [], answer } =
    crc32(`${model} ${id}`) % (MISTAKE_EVERY[model] ?? 2) === 0 ? solution.wrong : solution.right
  return steps[step] ? { toolCalls: [steps[step]] } : { text: answer }
}
