/** Turns a session's events into what a running card shows: what the agent is doing, and whether it waits for a person. */
import { sep } from 'node:path'
import type { SessionEvent } from '@deepseek-ai/dsh-session'
import { toolResultOf } from '@dsh-works/kit/host/sessions/transcript'
import type { Activity } from './worker.ts'

const QUESTION_TOOLS = new Set(['ask_user_question', 'exit_plan_mode'])
/** Arguments that say what a call is about, the most telling first. */
const SUBJECTS = ['question', 'description', 'file_path', 'path', 'command', 'pattern', 'query', 'url']

function subjectOf(json: string): string | undefined {
  try {
    const input = JSON.parse(json)
    return SUBJECTS.map(name => (input.questions?.[0] ?? input)[name]).find(value => typeof value === 'string')
  } catch {
    return undefined
  }
}

/** The function that it gives answers only for events that change something. `said` is the model's latest text. */
export function followActivity(cwd: string): (event: SessionEvent, said: string) => Activity | undefined {
  const waits = new Map<string | undefined, Activity>()
  let activity: string | undefined
  return (event, said) => {
    if (event.type === 'assistant/message') activity = said || activity
    else if (event.type === 'tool/call') {
      const { name, callId } = event.data
      const subject = subjectOf(event.data.arguments)?.replaceAll(cwd + sep, '')
      activity = subject ? `${name}: ${subject}` : name
      if (QUESTION_TOOLS.has(name)) waits.set(callId, { waitingFor: 'question', activity: subject })
    } else if (event.type === 'approval/asked') {
      waits.set(event.data.id, { waitingFor: 'approval', activity: event.data.reason ?? activity })
    } else if (event.type === 'approval/decided') waits.delete(event.data.id)
    else if (event.type === 'tool/result') waits.delete(toolResultOf(event).callId)
    else if (event.type !== 'turn/end') return undefined
    return waits.values().next().value ?? { activity }
  }
}
