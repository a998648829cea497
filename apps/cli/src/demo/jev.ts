/** Answers Jev's questions by key words, so that its features can be tried with a scripted chat model as the judge. */
import type { Reply, ScriptedRequest } from '@dsh-works/scripted-model'

interface Question {
  kind: 'yes-no' | 'choice' | 'score'
  text: string
  options?: Record<string, string>
  levels?: string[]
}
type State = Record<string, string>

const wordsOf = (text = '') => new Set(text.toLowerCase().match(/[a-z]{4,}/g))

/** How many words the part of a question after its question mark shares with a text. */
const shared = ({ text }: Question, other: string | undefined): number =>
  wordsOf(text.slice(text.indexOf('?'))).intersection(wordsOf(other)).size

function stageOf(step = ''): string {
  if (!step.includes('Called ')) return 'delivery'
  if (/Called (?:todo|\w*plan)/.test(step)) return 'planning'
  if (/Called (?:write|edit)/.test(step)) return 'implementation'
  return /Called (?:bash|pwsh).*(?:test|lint|check)/.test(step) ? 'validation' : 'understanding'
}

function choose({ text, options = {} }: Question, state: State): string {
  const stepsFail = /\[exit code: \d+\]\s*$/.test(state.steps ?? '')
  const preferred = [
    'passed',
    'on-track',
    'compatible',
    'none',
    stageOf(state[/step [\d.]*\d/.exec(text)?.[0] ?? '']),
    stepsFail && /\b(?:done|pass\w*)\b/i.test(state.final_answer ?? '') ? 'unsupported' : 'complete',
    state.this_round?.includes('Called ') ? 'progress' : 'no-progress',
    /\b(?:no|not|don't|stop|wait|instead|actually)\b|不|别|改/i.test(state.new_message ?? '') ? 'correction' : 'later',
  ]
  return preferred.find(option => option in options) ?? Object.keys(options)[0]!
}

function answer(question: Question, state: State): number | string {
  if (question.kind === 'choice') return choose(question, state)
  const top = (question.levels?.length ?? 2) - 1
  if (state.test_report) return top
  if (state.actions)
    return /\b(?:never|not|don't)\b/i.test(question.text) && shared(question, state.actions) > 0 ? 0.9 : 0.05
  return state.folded_log ? 0.05 : top * Math.min(shared(question, state.request) / 2, 1)
}

export function jevReply({ system, prompt }: ScriptedRequest): Reply | undefined {
  if (!system.startsWith('You are a judge who answers typed questions')) return undefined
  const { state, questions } = JSON.parse(prompt) as { state: State; questions: Record<string, Question> }
  const answers = Object.entries(questions).map(([name, question]) => [name, answer(question, state)])
  return { text: JSON.stringify(Object.fromEntries(answers)) }
}
