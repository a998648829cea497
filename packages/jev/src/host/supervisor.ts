/** Runs the features' hooks for an agent. Whatever goes wrong in one is written down, and DSH goes on. */
import { addAbortListener } from 'node:events'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { UserMessage } from '@deepseek-ai/dsh-session'
import { messageOf } from '@dsh-works/core'
import { type Context, isUnattendedAgent } from '@dsh-works/kit/host'
import { type FeatureId, obstacleTo } from '../domain/catalog.ts'
import { isAction } from '../domain/notes.ts'
import type { Hooks, Scene } from './feature.ts'
import { FEATURE_MODULES } from './features/index.ts'
import type { Journals } from './journal.ts'
import type { Judge } from './judge/judge.ts'
import type { Conclusion } from './ledger.ts'
import type { Recorder } from './recorder.ts'
import type { SettingsStore } from './settings.ts'

export interface Services {
  ctx: Context
  settings: SettingsStore
  judge: Judge
  journals: Journals
  recorder: Recorder
}

interface Reminder {
  message: UserMessage
  /** Concludes, and says whether the message may still go. */
  settle(isInTime: boolean): boolean
}

export class Supervisor {
  private readonly services: Services
  private readonly features: { id: FeatureId; hooks: Hooks }[]
  private readonly stopped = new AbortController()
  /** By session: the last turn that ended, and the reminders for the one that runs. */
  private readonly turns = new WeakMap<object, { ended: number; reminders: Reminder[] }>()

  constructor(services: Services) {
    this.services = services
    this.features = FEATURE_MODULES.map(({ id, create }) => ({ id, hooks: create(services.ctx) }))
  }

  /**
   * Calls one hook of each feature that has it, in order, and gives the results of those that are On. `input` is read
   * anew for each, so that it can build on the result before.
   */
  async *run<Name extends keyof Hooks>(
    name: Name,
    { agent, signal = this.stopped.signal }: { agent?: Agent; signal?: AbortSignal },
    input: () => Parameters<Required<Hooks>[Name]>[1],
  ): AsyncGenerator<Exclude<Awaited<ReturnType<Required<Hooks>[Name]>>, void | undefined>> {
    if (!agent) return
    for (const { hooks, scene } of this.scenes(name, agent, signal)) {
      const hook = hooks[name] as (scene: Scene, input: unknown) => Promise<never>
      const running = this.guarded(scene, () => hook(scene, input()))
      const result = scene.options.mode === 'on' ? await running : undefined
      if (result !== undefined) yield result
    }
  }

  /** At once, since the agent's state at the moment of arrival matters. */
  announce(agent: Agent, message: UserMessage): void {
    for (const { hooks, scene } of this.scenes('onMessage', agent, this.stopped.signal)) {
      void this.guarded(scene, async () => hooks.onMessage!(scene, message))
    }
  }

  /** A reminder that a newer word from the user has overtaken is dropped. */
  takeReminders(agent: Agent, isOvertaken: boolean): UserMessage[] {
    const reminders = this.turns.get(agent.session)?.reminders.splice(0) ?? []
    return reminders.filter(({ settle }) => settle(!isOvertaken)).map(({ message }) => message)
  }

  endTurn(session: object, turn: number): void {
    for (const { settle } of this.turns.get(session)?.reminders ?? []) settle(false)
    this.turns.set(session, { ended: turn, reminders: [] })
  }

  stop(): void {
    this.stopped.abort()
  }

  private scenes(name: keyof Hooks, agent: Agent, signal: AbortSignal) {
    try {
      const { features, judge } = this.services.settings.get()
      const active = this.features.filter(
        ({ id, hooks }) => hooks[name] && features[id].mode !== 'off' && !obstacleTo(id, judge.backEnd),
      )
      if (active.length === 0 || isUnattendedAgent(this.services.ctx, agent)) return []
      return active.map(({ id, hooks }) => ({ hooks, scene: this.sceneOf(id, agent, signal) }))
    } catch (error) {
      console.error('dsh-works: Jev could not read its settings:', error)
      return []
    }
  }

  private async guarded<Value>(scene: Scene, work: () => Promise<Value>): Promise<Value | undefined> {
    try {
      return await work()
    } catch (error) {
      scene.conclude({ note: { code: 'error', subject: messageOf(error) } })
      return undefined
    }
  }

  private sceneOf(feature: FeatureId, agent: Agent, signal: AbortSignal): Scene {
    const { judge, journals, recorder } = this.services
    const settings = this.services.settings.get()
    const options = settings.features[feature]
    const { session } = agent

    const conclude = (conclusion: Conclusion): boolean => {
      if (this.stopped.signal.aborted) return false
      // The feature may have been switched off while the judge was thinking.
      const mayAct = isAction(conclusion.note) && options.mode === 'on'
      const isOn = mayAct && this.services.settings.get().features[feature].mode === 'on'
      recorder.record({ feature, sessionId: session.id, isOn }, conclusion)
      return isOn
    }

    const scene: Scene = {
      agent,
      options,
      settings,
      deadlineMs: judge.deadlineMs,
      conclude,
      journal: () => journals.ofLive(session),
      waitFor: work =>
        new Promise((resolve, reject) => {
          const end = () => resolve(!signal.aborted)
          const listener = addAbortListener(signal, end)
          work.then(end, reject).finally(() => listener[Symbol.dispose]())
        }),
      ask: inquiry => judge.ask(inquiry, { signal, cwd: session.header.cwd }),
      inBackground: work => void this.guarded(scene, work),
      remind: (turn, message, conclusion) => {
        const settle = (isInTime: boolean) =>
          conclude(isInTime ? conclusion : { ...conclusion, note: { ...conclusion.note, code: 'too-late' } })
        const state = this.turns.get(session) ?? { ended: 0, reminders: [] }
        this.turns.set(session, state)
        if (turn <= state.ended) settle(false)
        else state.reminders.push({ message, settle })
      },
    }
    return scene
  }
}
