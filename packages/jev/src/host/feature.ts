/** What a feature is: hooks that get a scene. A hook runs only where its feature may act, and may throw. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import { boundContextSummary, createUserMessage, type MessageSource } from '@deepseek-ai/dsh-llm'
import type { UserMessage } from '@deepseek-ai/dsh-session'
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import type { ApprovalRequest } from '@deepseek-ai/dsh-user-approval'
import type { Context } from '@dsh-works/kit/host'
import type { Settings } from '../api.ts'
import type { FeatureId, FeatureSettings } from '../domain/catalog.ts'
import type { Journal } from './journal.ts'
import type { Judgment } from './judge/judge.ts'
import type { Inquiry } from './judge/prepare.ts'
import type { Conclusion } from './ledger.ts'

export interface Scene<Id extends FeatureId = FeatureId> {
  agent: Agent
  options: FeatureSettings[Id]
  settings: Settings
  deadlineMs: number
  journal(): Promise<Journal>
  /** Waits for work that began elsewhere, but not past the moment when the user stops the turn. False if they did. */
  waitFor(work: Promise<unknown>): Promise<boolean>
  ask(inquiry: Inquiry): Promise<Judgment>
  /** Writes the ledger's entry, and says whether to act: only when the note is an action and the feature is On. */
  conclude(conclusion: Conclusion): boolean
  /** Adds a message to the next step of this turn, if there is one. The turn is never made longer for it. */
  remind(turn: number, message: UserMessage, conclusion: Conclusion): void
  inBackground(work: () => Promise<void>): void
}

export interface ToolOutput {
  call: ToolExecution
  value: unknown
  /** What the model would read. */
  text: string
  /** Whether another listener has put this text in place of the tool's own. */
  isReplaced: boolean
}

type Result<Value> = Promise<Value | undefined | void>

/** In Observe, DSH does not wait for a hook, and its result is dropped. */
export interface Hooks<Id extends FeatureId = FeatureId> {
  /** A message entered the agent's inbox. DSH never waits for this. */
  onMessage?(scene: Scene<Id>, message: UserMessage): void
  /** May give other messages to start the step with. */
  beforeStep?(scene: Scene<Id>, step: { messages: UserMessage[]; turn: number; step: number }): Result<UserMessage[]>
  /** May give a reason to deny the call. */
  beforeTool?(scene: Scene<Id>, call: ToolExecution): Result<string>
  /** May give true to grant the request once. Otherwise it goes on to the person. */
  onApproval?(scene: Scene<Id>, request: { request: ApprovalRequest; call: ToolExecution }): Result<true>
  /** May give another text for a successful call's result. */
  afterTool?(scene: Scene<Id>, output: ToolOutput): Result<string>
  beforeStop?(scene: Scene<Id>, turn: number): Result<never>
}

export interface Feature {
  id: FeatureId
  create(ctx: Context): Hooks
}

export const defineFeature = <Id extends FeatureId>(id: Id, create: (ctx: Context) => Hooks<Id>) =>
  ({ id, create }) as Feature

/** State of a feature that lasts as long as its agent. */
export function perAgent<State>(initial: () => State): (agent: Agent) => State {
  const states = new WeakMap<Agent, State>()
  return agent => states.get(agent) ?? states.set(agent, initial()).get(agent)!
}

export const isSubagent = (agent: Agent): boolean => agent.session.header.origin === 'subagent'

/** Newer hosts reject the plain kind `plugin`. */
export const SOURCE_KIND = 'plugin:jev'

/** Chat shows `summary` as a collapsed row. `facts` stay with the message, unseen by the model. */
export const notice = (summary: string, text: string, facts?: object): UserMessage =>
  createUserMessage({
    content: [{ type: 'text', text: `<system-reminder>\n${text}\n</system-reminder>` }],
    source: {
      kind: SOURCE_KIND,
      form: 'notice',
      summary: boundContextSummary(summary),
      ...facts,
    } as unknown as MessageSource,
  })

/** The conclusion when the first question has no answer that is sure enough. */
export const undecided = (judgment: Judgment, subject?: string): Conclusion => ({
  judgment,
  note: { code: judgment.answers[0] ? 'unsure' : 'no-answer', subject },
})
