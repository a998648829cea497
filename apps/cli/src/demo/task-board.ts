/** Does a task board card by writing a file of notes, so that there is a real diff to review, comment on and merge. */
import type { Reply, ScriptedRequest } from '@dsh-works/scripted-model'

const BRIEF = /^# Task #(\d+): (.*)\n([\s\S]*?)## How this task is handled/
/** Long enough to see the card run. */
const STEP_MS = 1_200

export function taskReply({ turns, tools }: ScriptedRequest): Reply | undefined {
  const [, id, title, task] = turns.map(({ text }) => BRIEF.exec(text)).findLast(Boolean) ?? []
  if (!id) return undefined
  if (!tools.includes('write')) return { text: 'This scripted model can do a task only with the Standard mode preset.' }

  const requests = turns.filter(({ role }, index) => role === 'user' && turns[index - 1]?.role === 'assistant')
  const file_path = `scripted-task-${id}.md`
  const content = [
    `# ${title}`,
    'A scripted offline model wrote this file in place of doing the task. It only repeats what it was told.',
    task!.trim(),
    ...requests.map(({ text }, index) => `## Request ${index + 2}\n\n${text.replace(/^/gm, '> ')}`),
  ]
  const steps = [
    // DSH lets an agent overwrite only what it has read.
    requests.length > 0 ? { name: 'read', arguments: { file_path } } : { name: 'glob', arguments: { pattern: '*' } },
    { name: 'write', arguments: { file_path, content: `${content.filter(Boolean).join('\n\n')}\n` } },
  ]
  const sinceRequest = turns.slice(turns.findLastIndex(turn => requests.includes(turn)) + 1)
  const step = steps[sinceRequest.filter(({ role }) => role === 'assistant').length]
  if (step) return { toolCalls: [step], delayMs: STEP_MS }
  return { text: `This is a scripted offline model. It did not do the task, but wrote your request into ${file_path}.` }
}
