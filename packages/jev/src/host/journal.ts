/** What happened in a session, folded from its events. Compaction rewrites what the model sees, and not this. */
import type { SessionEvent, SessionHeader, SessionId, UserMessage } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-session-query'
import type {} from '@deepseek-ai/dsh-user-approval'
import { messageOf, WorksError } from '@dsh-works/core'
import { type Context, service } from '@dsh-works/kit/host'
import { textOf } from '@dsh-works/kit/host/models/messages'
import { resultOf } from '@dsh-works/kit/host/sessions/transcript'
import type { Step, UserRequest } from '../domain/evidence.ts'
import { RuleBook } from '../domain/rules.ts'

/** Other packages add kinds of source, each with fields of its own. */
export const sourceOf = (message: UserMessage) => message.source as { kind: string } & Record<string, unknown>

export const isFromUser = (message: UserMessage): boolean => message.source.kind === 'user'

/** The agent that a report or a relayed message came from. Hosts differ in the kinds that they give these. */
export const senderOf = (message: UserMessage) => sourceOf(message).senderSessionId as string | undefined

/** It lives as long as its session, and holds only its text. */
export class Journal {
  readonly requests: UserRequest[] = []
  readonly steps: Step[] = []
  readonly rules = new RuleBook()
  turn = 0
  /** Between two steps, DSH holds messages that it has claimed and not yet delivered. */
  isInStep = false
  /** The last turn that a goal started. */
  goalTurn = 0
  /** What the agent was told at the start of that turn. */
  goalPrompt = ''
  /** A program, such as a flow, sent a prompt in the user's name. It may hold what a model or a tool wrote. */
  hasRelayedPrompt = false
  /** A request for approval was rejected. */
  hasRejection = false
  readonly header: SessionHeader
  private seq = -1

  constructor(header: SessionHeader) {
    this.header = header
  }

  add(event: SessionEvent): void {
    if (event.seq <= this.seq) return
    this.seq = event.seq
    if (event.type === 'turn/start') this.turn = event.data.turn
    if (event.type === 'step/start' || event.type === 'step/end') this.isInStep = event.type === 'step/start'
    if (event.type === 'approval/decided') this.hasRejection ||= event.data.outcome === 'rejected'
    // Compaction appends shortened copies, which stand in for earlier events.
    if ('surfaceOp' in event && typeof event.surfaceOp === 'object') return
    if (event.type === 'user/message') {
      const { id, content } = event.data
      const source = sourceOf(event.data)
      // DSH marks what comes from Chat with the id of the call.
      this.hasRelayedPrompt ||= source.kind === 'user' && !source.rpcId
      if (source.kind === 'user') this.requests.push({ id, turn: this.turn, text: textOf(content) })
      else if (source.kind === 'goal') Object.assign(this, { goalTurn: this.turn, goalPrompt: textOf(content) })
      else if (source.kind === 'agent-instructions') this.rules.read(textOf(content), source.baseline === true)
    } else if (event.type === 'assistant/message') {
      const { turn, step, message } = event.data
      const calls = message.content.flatMap(block =>
        block.type === 'tool-call' ? { id: block.id, name: block.name, arguments: block.arguments } : [],
      )
      this.steps.push({ seq: event.seq, turn, step, text: textOf(message.content), calls })
    } else if (event.type === 'tool/result') {
      const { message } = event.data
      const { toolCallId = message.source.callId, content } = resultOf(message)
      const call = this.steps.at(-1)?.calls.find(({ id }) => id === toolCallId)
      if (call) call.result = textOf(content)
    }
  }

  stepsOfTurn(): Step[] {
    return this.steps.slice(this.steps.findLastIndex(({ turn }) => turn !== this.turn) + 1)
  }
}

/** A live session is read once, when a feature first needs it, and followed from then on. */
export class Journals {
  private readonly ctx: Context
  private readonly followed = new WeakMap<object, { add(event: SessionEvent): void; journal: Promise<Journal> }>()

  constructor(ctx: Context) {
    this.ctx = ctx
  }

  follow(session: object, event: SessionEvent): void {
    this.followed.get(session)?.add(event)
  }

  ofLive(session: { id: SessionId }): Promise<Journal> {
    const known = this.followed.get(session)
    if (known) return known.journal
    const missed: SessionEvent[] = []
    const entry = {
      add: (event: SessionEvent) => void missed.push(event),
      journal: this.read(session.id).then(journal => {
        entry.add = event => void journal.add(event)
        missed.splice(0).forEach(entry.add)
        return journal
      }),
    }
    entry.journal.catch(() => this.followed.delete(session))
    this.followed.set(session, entry)
    return entry.journal
  }

  async read(id: string): Promise<Journal> {
    const { session, events } = await service(this.ctx, 'sessionQuery')
      .readSession(id as SessionId)
      .catch((error: unknown) => {
        throw new WorksError('not-found', `The session cannot be read: ${messageOf(error)}`)
      })
    const journal = new Journal(session)
    for (const event of events) journal.add(event)
    return journal
  }
}
