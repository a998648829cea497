/** A session's requests and steps, as the text that a judge reads. */
import type { State } from './questions.ts'
import { byteLength, excerpt, oneLine } from './text.ts'

export interface Call {
  id: string
  name: string
  arguments: string
  result?: string
}

export interface Step {
  /** Of the event that holds the model's message. */
  seq: number
  turn: number
  step: number
  text: string
  calls: Call[]
}

export interface UserRequest {
  id: string
  turn: number
  text: string
}

export const describeCall = (call: Call, maxBytes: number): string =>
  `${call.name} ${excerpt(call.arguments, maxBytes)}`

export function describeStep({ text, calls }: Step, maxBytes: number): string {
  const share = Math.max(Math.floor(maxBytes / (2 * calls.length + 1)), 80)
  const actions = calls.map(
    call => `Called ${describeCall(call, share)}\nResult: ${excerpt(call.result ?? '(none yet)', share)}`,
  )
  return excerpt([...(text ? [`Said: ${excerpt(text, share)}`] : []), ...actions].join('\n'), maxBytes)
}

const headline = (text: string): string => oneLine(text.slice(0, 400)).slice(0, 160).toWellFormed()

/** What a call is about. The arguments are the model's own text, which need not be valid JSON. */
export function subjectOf(call: Call): string {
  const field = /"(?:description|file_path|path|pattern|command|name)": *"((?:[^"\\]|\\.)*)"/.exec(
    call.arguments.slice(0, 4_000),
  )
  return headline(field?.[1]?.replace(/\\(["\\])/g, '$1') ?? '')
}

/** A line that says what a step did: the agent's own words, else its first call. */
export const titleOf = ({ text, calls: [call] }: Step): string =>
  text.trim() || !call ? headline(text) : `${call.name} ${subjectOf(call)}`

const DETAILED_STEPS = 8
const DETAILED_BYTES = 2_000
const BRIEF_BYTES = 300

/** The last steps in detail, and as many earlier ones in brief as fit. It says how many are missing. */
export function describeSteps(steps: readonly Step[], maxBytes: number): string {
  const shown: string[] = []
  let used = 0
  for (const step of steps.toReversed()) {
    const text =
      shown.length < DETAILED_STEPS ? describeStep(step, DETAILED_BYTES) : oneLine(describeStep(step, BRIEF_BYTES))
    if ((used += byteLength(text) + 20) > maxBytes) break
    shown.push(`[step ${step.turn}.${step.step}] ${text}`)
  }
  if (shown.length < steps.length) shown.push('(Earlier steps are not shown. Work may have been done in them.)')
  return shown.reverse().join('\n') || '(none)'
}

/** What the user said in the last turn in which they spoke. */
export const currentRequest = (requests: readonly UserRequest[]): string =>
  requests
    .filter(({ turn }) => turn === requests.at(-1)!.turn)
    .map(({ text }) => text)
    .join('\n\n')

/** The current request may be only "go on", so the first one and the last few come with it. */
export function taskState(requests: readonly UserRequest[]): State {
  const earlier = requests.filter(({ turn }) => turn !== requests.at(-1)!.turn)
  const chosen = [...new Set([...earlier.slice(0, 1), ...earlier.slice(-4)])]
  return {
    ...(chosen.length > 0 && { earlier_requests: chosen.map(({ text }) => excerpt(text, 1_500)).join('\n---\n') }),
    request: excerpt(currentRequest(requests), 8_000),
  }
}
