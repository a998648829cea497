/** The DSH session of each card, as a worker that a round can give turns to. */
import type {} from '@deepseek-ai/dsh-attachment'
import type { ContentBlock } from '@deepseek-ai/dsh-llm'
import type { SessionId } from '@deepseek-ai/dsh-session'
import { messageOf, modelName, type ModelRef, type TaskCard, WorksError } from '@dsh-works/core'
import {
  assertCallable,
  type Context,
  describeModel,
  endLeftovers,
  newSessionId,
  openSession,
  service,
  type Session,
} from '@dsh-works/kit/host'
import { oneLine } from '../domain/text.ts'
import { followActivity } from './activity.ts'
import type { Tables } from './store/index.ts'
import type { Worker } from './worker.ts'

/** Ending a session takes it off the screen of whoever is reading it, so the latest ones stay open between rounds. */
const KEPT_OPEN = 20

/** The model that the card would run on now. Throws the reason when it cannot run. */
export async function targetOf(ctx: Context, { model, preset }: TaskCard) {
  const chosen = model ?? ctx.get('agentDefaultModel')?.currentSelection()
  if (!chosen) throw new WorksError('invalid', 'DSH has no default model. Choose one for the card.')
  const target = { ...chosen, preset }
  await assertCallable(ctx, target)
  return target
}

export class CardSessions {
  private readonly ctx: Context
  private readonly tables: Tables
  /** Between rounds, oldest first. `state` is what must not have changed for the session to serve again. */
  private readonly resting = new Map<string, { session: Session; state: string }>()
  private readonly working = new Map<string, Session>()

  constructor(ctx: Context, tables: Tables) {
    this.ctx = ctx
    this.tables = tables
  }

  async workerFor(id: string, cwd: string): Promise<Worker> {
    const card = this.tables.cards.get(id)
    const target = await targetOf(this.ctx, card)
    const model = { provider: target.provider, model: target.model }
    const rested = this.resting.get(id)
    // Another host may have run a round since, which an open session would not know of.
    const isUsable =
      rested?.state === `${modelName(model)} ${card.rounds - 1}` && this.liveAgent(card) === rested.session.agent
    if (isUsable) this.resting.delete(id)
    else await this.close(id)
    const session = isUsable ? rested.session : await this.open(card, cwd, target)
    this.working.set(id, session)

    const turn: Worker['turn'] = async ({ prompt, withImages, signal, onReport }) => {
      const follow = followActivity(cwd)
      const answer = await session.turn({
        prompt: [{ type: 'text', text: prompt }, ...(withImages ? await this.imageBlocks(card, model) : [])],
        signal,
        onEvent(event, { text, usage, steps }) {
          const activity = follow(event, text)
          if (activity) onReport({ ...activity, text, usage, hasHeard: steps > 0 })
        },
      })
      if (answer.failure) throw new Error(`${answer.failure.message} (${answer.failure.code})`.trim())
      if (answer.stoppedBy) throw new Error('The model reached its limit of output tokens before it had finished.')
    }
    return { model, remembers: true, turn }
  }

  /** After a round. */
  async rest({ id, rounds }: TaskCard, model: ModelRef): Promise<void> {
    const session = this.working.get(id)
    if (!session) return
    this.working.delete(id)
    this.resting.set(id, { session, state: `${modelName(model)} ${rounds}` })
    const idle = [...this.resting].filter(([, each]) => each.session.agent.status !== 'running')
    for (const [oldest] of idle.slice(0, -KEPT_OPEN)) await this.close(oldest)
  }

  /** Whether a turn is going on that the board did not start, as when a person talks to the session. */
  isBusy(card: TaskCard): boolean {
    return this.liveAgent(card)?.status === 'running'
  }

  /** Ends the session, and the processes that it left, whoever opened it. Its history stays. */
  async end(card: TaskCard): Promise<void> {
    const agent = this.liveAgent(card)
    if (agent?.status === 'running') agent.cancel(Object.freeze({ kind: 'user' }))
    await agent?.whenIdle()
    await this.close(card.id)
    if (card.sessionId) await endLeftovers(card.sessionId)
  }

  async closeAll(): Promise<void> {
    await Promise.allSettled([...this.resting.keys(), ...this.working.keys()].map(id => this.close(id)))
  }

  private liveAgent({ sessionId }: TaskCard) {
    return sessionId ? this.ctx.get('agents')?.get(sessionId as SessionId) : undefined
  }

  private async close(id: string): Promise<void> {
    const session = this.working.get(id) ?? this.resting.get(id)?.session
    this.working.delete(id)
    this.resting.delete(id)
    await session?.close()
  }

  private async open(card: TaskCard, cwd: string, target: Awaited<ReturnType<typeof targetOf>>): Promise<Session> {
    const { ctx, tables } = this
    // A worktree is no workspace of the user's: it would stay in their sidebar after it is gone.
    const spec = { title: oneLine(`#${card.id} ${card.title}`, 80), cwd, target, listed: !card.branch }
    if (card.sessionId) {
      try {
        return await openSession(ctx, { ...spec, id: card.sessionId, resume: true })
      } catch (error) {
        // A crash may come before anything of a session is stored, and a person may have deleted it.
        tables.history.note(card.id, 'new-session', messageOf(error))
      }
    }
    const id = newSessionId('attended')
    const preset = (await ctx.get('agentPresets')?.resolve(card.preset))?.id
    tables.cards.update(card.id, () => ({ sessionId: id, preset, briefed: false }))
    return openSession(ctx, { ...spec, id })
  }

  private async imageBlocks({ id, images }: TaskCard, model: ModelRef): Promise<ContentBlock[]> {
    if (images.length === 0) return []
    if ((await describeModel(this.ctx, model)).seesImages === false) {
      this.tables.history.note(id, 'images-left-out', modelName(model))
      return [{ type: 'text', text: `\n\nThe task has ${images.length} reference image(s), which you cannot see.` }]
    }
    const inputs = images.map(({ id: hash, ...image }) => ({ ...image, data: this.tables.images.get(hash) }))
    const attachments = await service(this.ctx, 'attachments').saveImages(inputs)
    return attachments.map(attachment => ({ type: 'image', attachment }))
  }
}
