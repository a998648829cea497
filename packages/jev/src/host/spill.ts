/** Saves a tool's whole output where the agent can read it back. */
import type {} from '@deepseek-ai/dsh-spill'
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import { type Context, service } from '@dsh-works/kit/host'

/** Gives the words that tell the agent where it is. It throws when nothing was saved, and DSH's own result stands. */
export async function saveOriginal(
  ctx: Context,
  { agent, name, callId }: ToolExecution,
  content: string,
): Promise<string> {
  const source = { kind: 'tool', toolName: name, callId, label: 'original' }
  const { locator, retrievalHint } = await service(ctx, 'spillStore').saveText({
    owner: { sessionId: agent!.session.id },
    source,
    suggestedName: `${name}.txt`,
    content,
  })
  return `stored at: ${locator}. ${retrievalHint}`
}

/** Stands in for those words in Observe, where nothing is saved. It is about as long. */
export const UNSAVED = ' '.repeat(200)
