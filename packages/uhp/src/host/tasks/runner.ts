/** Starts, follows and cancels tasks. Another host may share the store, so a task need not be this host's own. */
import { EventEmitter } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { Refusal } from '../../domain/errors.ts'
import { MAX_RUNNING_TASKS } from '../../domain/limits.ts'
import { Output } from '../../domain/output.ts'
import type { TaskRequest } from '../../domain/task-request.ts'
import { containerOf, type StreamEvent, type TaskResponse, terminalEvent } from '../../domain/wire.ts'
import type { Host } from '../stores/index.ts'
import type { SessionRecord } from '../stores/sessions.ts'
import { admit, type Caller } from './admit.ts'
import { collectArtifacts } from './artifacts.ts'
import { eraseSession, settleOrphan } from './clean-up.ts'
import { crashed, logged, type Outcome, STOPPED } from './outcome.ts'
import type { Task } from './task.ts'
import { type Plan, work } from './work.ts'

const CHECKPOINT_MS = 500
const POLL_MS = 200
const STORE_AGAIN_MS = 2_000
/** The protocol wants an answer to a cancel within a second, however long the agent takes to stop. */
const CANCEL_WAIT_MS = 900

export class Runner {
  /** Emits `task` for each one that starts here. */
  readonly starts = new EventEmitter<{ task: [Task] }>().setMaxListeners(0)
  readonly tasks = new Map<string, Task>()
  private readonly host: Host
  private isStopping = false

  constructor(host: Host) {
    this.host = host
  }

  /** Gives the id of the response: that of the first request, if `key` was used before. */
  async start(caller: Caller, request: TaskRequest, key: string | undefined): Promise<string> {
    const { responses, store } = this.host
    const first = () => key && responses.idByKey(caller.client, key)
    const accept = first() ? undefined : await admit(this.host, caller, request)
    if (request.previous_response_id) await this.recover()
    const accepted = store.transaction(() => {
      const id = first()
      if (id) return id
      if (!accept || this.isStopping || this.tasks.size >= MAX_RUNNING_TASKS) {
        const cause = this.isStopping
          ? 'The server is stopping.'
          : `The server runs its limit of ${MAX_RUNNING_TASKS} tasks.`
        throw new Refusal('harness_unavailable', `${cause} Try again shortly.`)
      }
      const { task, plan } = accept()
      if (key) responses.rememberKey(caller.client, key, task.head.id, plan.timeoutMs)
      return { task, plan }
    })
    if (typeof accepted === 'string') return accepted
    const { task, plan } = accepted
    this.tasks.set(task.head.id, task)
    this.starts.emit('task', task)
    this.run(task, plan, caller.origin).catch(logged)
    return task.head.id
  }

  async read(id: string): Promise<TaskResponse> {
    const task = this.tasks.get(id)
    if (task) return task.response
    if (this.host.responses.stillRunning(id)) await this.recover()
    return this.host.responses.read(id)
  }

  /** The response, once it has ended. */
  async result(id: string, signal?: AbortSignal): Promise<TaskResponse> {
    const task = this.tasks.get(id)
    if (task) return task.ended(signal).then(() => task.response)
    while (this.host.responses.stillRunning(id))
      await Promise.all([this.recover(), sleep(POLL_MS, undefined, { signal })])
    return this.host.responses.read(id)
  }

  /** Events are kept only while a task runs here. Otherwise they are made anew, and a resumed stream gets just the last. */
  follow(id: string, from: number, signal: AbortSignal): AsyncIterable<StreamEvent> {
    const task = this.tasks.get(id)
    if (task) return task.follow(from, signal)
    const result = () => this.result(id, signal)
    return (async function* () {
      yield* from > 0 ? [terminalEvent(await result())] : Output.replay(await result())
    })()
  }

  async cancel(id: string): Promise<TaskResponse> {
    this.askToCancel(id)
    const patience = AbortSignal.timeout(CANCEL_WAIT_MS)
    return this.result(id, patience).catch((error: unknown) =>
      patience.aborted ? this.read(id) : Promise.reject(error),
    )
  }

  async deleteSession(session: SessionRecord): Promise<void> {
    const { sessions, responses } = this.host
    sessions.markDeleted(session.id)
    const running = responses.runningIn(session.id)
    if (running) {
      this.askToCancel(running.id)
      await this.result(running.id).catch(() => {})
    }
    // It is unreadable either way, and the next start tries again.
    await eraseSession(this.host, session).catch(logged)
  }

  /** Ends, as failed, the tasks of hosts that died. None is run again: it may have had side effects. */
  async recover(): Promise<void> {
    const { responses, owner } = this.host
    const orphans = responses
      .running()
      .filter(running => !owner.isAlive(running.owner) && responses.takeOver(running, owner.id))
    await Promise.all(orphans.map(orphan => settleOrphan(this.host, orphan)))
  }

  /** What a host does before it first listens. */
  async resume(): Promise<void> {
    await this.recover()
    const { sessions, responses } = this.host
    for (const session of sessions.markedDeleted()) {
      if (!responses.runningIn(session.id)) await eraseSession(this.host, session).catch(logged)
    }
  }

  async stop(): Promise<void> {
    this.isStopping = true
    for (const task of this.tasks.values()) task.stop('shutdown')
    await Promise.all([...this.tasks.values()].map(task => task.ended()))
  }

  private askToCancel(id: string): void {
    this.host.responses.askToCancel(id)
    this.tasks.get(id)?.stop('cancel')
  }

  private async run(task: Task, plan: Plan, origin: string): Promise<void> {
    const { responses } = this.host
    const { head, output, session } = task
    const saved = { items: 0, events: task.eventCount }
    const checkpoint = setInterval(() => {
      try {
        if (responses.stillRunning(head.id)?.isCancelled) task.stop('cancel')
        if (saved.events === task.eventCount) return
        responses.checkpoint(head, output.items, saved.items)
        Object.assign(saved, { items: output.settled, events: task.eventCount })
      } catch (error) {
        logged(error)
      }
    }, CHECKPOINT_MS)
    const deadline = setTimeout(() => task.stop('time'), plan.timeoutMs)
    const outcome = await work(this.host, task, plan).catch((error: unknown): Outcome => {
      return task.stopReason ? STOPPED[task.stopReason] : crashed(error)
    })
    clearTimeout(deadline)

    const artifacts = await collectArtifacts(this.host, session, task.scrub).catch((error: unknown) => {
      return { kept: [], warnings: [`The task's files could not be collected (${logged(error).correlation_id}).`] }
    })
    clearInterval(checkpoint)
    for (const warning of artifacts.warnings) task.warn(warning)
    const container = containerOf(session.id)
    output.finish(
      outcome.status === 'completed' ? 'completed' : 'incomplete',
      artifacts.kept.map(({ id, filename }) => ({
        type: 'container_file_citation',
        container_id: container,
        file_id: id,
        filename,
        download_url: `${origin}/v1/containers/${container}/files/${id}/content`,
      })),
    )
    Object.assign(head, outcome)
    this.storeResult(task, saved.items)
    task.end()
  }

  /** While the store fails, as on a full disk, the result is served from memory. Dropped, it would stay "in progress". */
  private storeResult(task: Task, from: number, isFirstTry = true): void {
    try {
      this.host.responses.finish(task.head, task.output.items, from)
      this.tasks.delete(task.head.id)
    } catch (error) {
      if (isFirstTry) logged(error)
      if (!this.isStopping) setTimeout(() => this.storeResult(task, from, false), STORE_AGAIN_MS).unref()
    }
  }
}
