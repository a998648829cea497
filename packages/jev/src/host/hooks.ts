/** Connects the supervisor to DSH's public hooks. A listener that has nothing to change returns DSH's own decision. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { UserMessage } from '@deepseek-ai/dsh-session'
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import type { Context } from '@dsh-works/kit/host'
import { textOf } from '@dsh-works/kit/host/models/messages'
import { isFromUser, type Journals, senderOf } from './journal.ts'
import type { Supervisor } from './supervisor.ts'

async function first<Value>(values: AsyncIterable<Value>): Promise<Value | undefined> {
  for await (const value of values) return value
  return undefined
}

/** DSH drops the messages of a step that is stopped before it starts. They must not be lost to our wait for a judge. */
function giveBack({ inbox }: Agent, messages: UserMessage[]): void {
  const pending = new Set([...inbox.nextStep, ...inbox.nextTurn].map(({ id }) => id))
  const lost = messages.filter(message => (isFromUser(message) || senderOf(message)) && !pending.has(message.id))
  inbox.splice('next-step', 0, 0, lost)
}

/** Gives the function that takes the listeners away again. */
export function listen(ctx: Context, supervisor: Supervisor, journals: Journals): () => void {
  /** An approval request names its call, but does not carry the arguments. */
  const running = new Set<ToolExecution>()

  const disposers = [
    ctx.on('session/event', (session, event) => {
      journals.follow(session, event)
      if (event.type === 'turn/end') supervisor.endTurn(session, event.data.turn)
    }),

    ctx.on('agent/inbox/inserted', ({ agent, message }) => supervisor.announce(agent, message)),

    // Outermost, to see the messages that other listeners add.
    ctx.on(
      'agent/pre-step',
      async ({ agent, signal, turn, step }, next) => {
        const decision = await next()
        if (decision.kind !== 'enter' || signal.aborted) return decision
        let { messages } = decision
        for await (const changed of supervisor.run('beforeStep', { agent, signal }, () => ({ messages, turn, step }))) {
          messages = changed
        }
        if (signal.aborted) giveBack(agent, messages)
        // When all of its messages were put off, a turn that had ended stays ended.
        const isEmptied = messages.length === 0 && decision.messages.some(isFromUser)
        const reminders = isEmptied ? [] : supervisor.takeReminders(agent, signal.aborted || messages.some(isFromUser))
        return messages === decision.messages && reminders.length === 0
          ? decision
          : { ...decision, messages: [...messages, ...reminders] }
      },
      { prepend: true },
    ),

    ctx.on('agent/turn-stopping', async ({ agent, signal, turn }) => {
      await first(supervisor.run('beforeStop', { agent, signal }, () => turn))
    }),

    ctx.on('tools/pre-execute', async (call, next) => {
      const reason = await first(supervisor.run('beforeTool', call, () => call))
      return reason === undefined ? next() : { kind: 'deny', reason }
    }),

    ctx.on('tools/execute', async (call, next) => {
      running.add(call)
      try {
        return await next()
      } finally {
        running.delete(call)
      }
    }),

    // Before the listener that asks the person.
    ctx.on(
      'approval/request',
      async (request, next) => {
        const calls = [...running].filter(({ agent, callId }) => agent === request.agent && callId === request.callId)
        const isGranted =
          calls.length === 1 &&
          (await first(supervisor.run('onApproval', request, () => ({ request, call: calls[0]! }))))
        return isGranted ? 'allowed-once' : next()
      },
      { prepend: true },
    ),

    ctx.on('tools/post-execute', async (call, result, next) => {
      const decision = await next()
      // A call from a program has the value for its result, and no model reads the text.
      if (decision.kind !== 'accept' || 'value' in decision || result.isError || call.parent) return decision
      const content = decision.content ?? result.content
      if (content.some(block => block.type !== 'text')) return decision
      const output = { call, value: result.value, text: textOf(content), isReplaced: decision.content !== undefined }
      const text = await first(supervisor.run('afterTool', call, () => output))
      return text === undefined ? decision : { ...decision, content: [{ type: 'text', text }] }
    }),
  ]
  return () => disposers.forEach(dispose => dispose())
}
