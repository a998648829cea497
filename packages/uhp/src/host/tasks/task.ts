/** A task while this host runs it. Its events are kept once, and each client reads them at its own pace. */
import { EventEmitter, once } from 'node:events'
import { Output } from '../../domain/output.ts'
import { type ResponseHead, type StreamEvent, type TaskResponse, terminalEvent } from '../../domain/wire.ts'
import type { SessionRecord } from '../stores/sessions.ts'

export type StopReason = 'cancel' | 'time' | 'shutdown'

export class Task {
  readonly head: ResponseHead
  readonly session: SessionRecord
  readonly output: Output
  /** Removes the keys in use. */
  readonly scrub: (text: string) => string
  private readonly events: StreamEvent[] = []
  private readonly news = new EventEmitter().setMaxListeners(0)
  private readonly stopping = new AbortController()
  private hasEnded = false

  constructor(head: ResponseHead, session: SessionRecord, scrub: (text: string) => string) {
    this.head = head
    this.session = session
    this.scrub = scrub
    this.output = new Output(event => this.emit(event), scrub)
    const response = structuredClone(this.response)
    this.emit({ type: 'response.created', response })
    this.emit({ type: 'response.in_progress', response })
  }

  get response(): TaskResponse {
    return { ...this.head, output: this.output.items }
  }

  get signal(): AbortSignal {
    return this.stopping.signal
  }

  get stopReason(): StopReason | undefined {
    return this.signal.reason
  }

  get eventCount(): number {
    return this.events.length
  }

  stop(reason: StopReason): void {
    this.stopping.abort(reason)
  }

  /** Tells the client of something that did not end the task. */
  warn(message: string): void {
    this.head.metadata.warnings = [...((this.head.metadata.warnings as string[] | undefined) ?? []), message]
  }

  end(): void {
    this.hasEnded = true
    this.emit(terminalEvent(this.response))
    this.news.emit('end')
  }

  /** Rejects if `signal` aborts first, and then holds nothing of its caller. */
  async ended(signal?: AbortSignal): Promise<void> {
    if (!this.hasEnded) await once(this.news, 'end', { signal })
  }

  /** From event number `from` to the terminal one, which is given even to a reader that claims to be past it. */
  async *follow(from: number, signal: AbortSignal): AsyncIterable<StreamEvent> {
    let next = from
    while (!this.hasEnded || next < this.events.length - 1) {
      if (next < this.events.length) yield this.events[next++]!
      else await once(this.news, 'event', { signal })
    }
    yield this.events.at(-1)!
  }

  private emit(event: StreamEvent): void {
    this.events.push(event)
    this.news.emit('event')
  }
}
