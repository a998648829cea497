/** Answers the prompts of Flow's four templates, and drafts one fixed flow when asked for a flow in chat. */
import type { Reply, ScriptedRequest, ToolCall } from '@dsh-works/scripted-model'

const OPINIONS: Record<string, string> = {
  'scripted-careful':
    'When one machine owns the data and writes are short: there is no server to run, and a backup is one file.',
  'scripted-hasty': 'Almost always, until several machines must write at once.',
  'scripted-judge': 'For local and embedded data. Choose a server when many writers compete.',
}

const DRAFT = {
  name: 'Summarise each file',
  nodes: [
    { id: 'input', type: 'input', fields: [{ name: 'files', type: 'files', default: '*.md' }] },
    {
      id: 'summaries',
      type: 'map-agent',
      items: 'input.files',
      prompt: 'Summarise {{ item.path }} in a line:\n{{ item.text }}',
    },
    { id: 'result', type: 'output' },
  ],
  edges: [
    { from: 'input', to: 'summaries' },
    { from: 'summaries', to: 'result' },
  ],
}

const scripted = (text: string): Reply => ({ text: `(Scripted) ${text}`, tokensPerSecond: 60, tokensPerChunk: 2 })

/** The calls in turn, then the answer. */
const after = (calls: ToolCall[], { step }: ScriptedRequest, answer: string): Reply =>
  calls[step] ? { toolCalls: [calls[step]] } : scripted(answer)

function fixSample(request: ScriptedRequest): Reply {
  // A script must not write into a real project.
  if (!request.prompt.includes('the flow sample averages')) {
    return scripted('I can fix only the sample project, and changed nothing. Choose a real model for this one.')
  }
  const calls = [
    { name: 'read', arguments: { file_path: 'average.js' } },
    {
      name: 'edit',
      arguments: { file_path: 'average.js', old_string: '(numbers.length - 1)', new_string: 'numbers.length' },
    },
  ]
  return after(calls, request, 'average.js divided by one less than the count. It now divides by the count.')
}

function reviewOf(file: string): string {
  return file === 'average.js'
    ? 'average.js, line 1: it divides by one less than the count, so every average is too high.'
    : `${file}: no review is scripted for this file.`
}

const SCRIPTS: [RegExp, (found: string, request: ScriptedRequest) => Reply][] = [
  [/^Review the changes to one file\..*\n.{3}(.*)/m, file => scripted(reviewOf(file))],
  [
    /^Sum up these file reviews.*([^]*)/m,
    reviews =>
      scripted(
        `The reviews:\n${
          reviews
            .match(/(?<=\(Scripted\) ).*/g)
            ?.map(line => `- ${line}`)
            .join('\n') ?? ''
        }`,
      ),
  ],
  [/^The tests fail\. Fix the code, not the tests()/m, (_, request) => fixSample(request)],
  [
    /^Answer on your own, briefly:\n(.*)/m,
    (question, { model }) =>
      scripted((question.includes('SQLite') && OPINIONS[model]) || 'Only the sample question has a script.'),
  ],
  [
    /^Merge these answers into one.*\nQuestion: (.*)/m,
    question =>
      scripted(
        question.includes('SQLite')
          ? 'All three favour SQLite for data that one machine owns, and a server for many writers. They differ on how often that is.'
          : 'Only the sample question has a script.',
      ),
  ],
  [
    /^Is this report a bug or an idea\?\n([^]*)/m,
    report => ({
      text: JSON.stringify({ label: /crash|error|fail|broken|wrong|bug|崩溃|错误/i.test(report) ? 'bug' : 'idea' }),
    }),
  ],
  [
    /^Draft a reply that asks how to reproduce()/m,
    () => scripted('Thank you for the report. Which version do you use, and which steps lead to it?'),
  ],
  [/^Draft a reply that thanks the author()/m, () => scripted('Thank you for the idea. We have added it to our list.')],
  [/^Summarise (.*) in a line:$/m, file => scripted(`A real model would summarise ${file} here.`)],
  [
    /^(make me a flow)/im,
    (_, request) =>
      after(
        [{ name: 'works_flow_draft', arguments: { flow: DRAFT } }],
        request,
        'I know one flow, and it is now in the Flow tab.',
      ),
  ],
]

export function flowReply(request: ScriptedRequest): Reply | undefined {
  for (const [pattern, reply] of SCRIPTS) {
    const found = pattern.exec(request.prompt)?.[1]
    if (found !== undefined) return reply(found, request)
  }
  return undefined
}
