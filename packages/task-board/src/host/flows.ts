/** A flow as a card's worker, when the Flow plugin is installed. */
import { type FlowService, type TaskCard, WorksError } from '@dsh-works/core'
import { type Context, pluginService } from '@dsh-works/kit/host'
import type { Board } from './board.ts'
import { targetOf } from './sessions.ts'
import type { Worker } from './worker.ts'

/** Throws the reason when the flow cannot run. */
export async function usableFlow(
  ctx: Context,
  card: TaskCard,
): Promise<{ flows: FlowService; name: string; revision: number }> {
  const flows = await pluginService(ctx, 'flow')
  if (!flows) throw new WorksError('invalid', 'The card runs a flow, and the Flow plugin is not installed.')
  return { flows, ...(await flows.describe(card.flow!, { unattended: false, model: card.model })) }
}

/** Each turn is a run of its own, so a later one gets the round's first prompt again. */
export async function flowWorker({ ctx, history }: Board, card: TaskCard, cwd: string): Promise<Worker> {
  const flowId = card.flow!
  const { flows, name, revision } = await usableFlow(ctx, card)
  const { provider, model: modelId } = await targetOf(ctx, card)
  const model = { provider, model: modelId }
  let first: string | undefined
  return {
    model,
    remembers: false,
    async turn({ prompt, withImages, signal, onReport }) {
      if (withImages && card.images.length > 0) history.note(card.id, 'images-left-out', name)
      const text = first === undefined ? (first = prompt) : `${first}\n\n${prompt}`
      const { failure, ...answer } = await flows.run({
        flowId,
        revision,
        text,
        cwd,
        model,
        unattended: false,
        signal,
        onProgress: ({ activity, needsPerson }) =>
          onReport({ activity, waitingFor: needsPerson ? 'approval' : undefined, text: '', hasHeard: false }),
      })
      onReport({ ...answer, hasHeard: failure === undefined })
      if (failure !== undefined) throw new Error(failure)
    },
  }
}
