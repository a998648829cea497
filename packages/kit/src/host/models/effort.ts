/** Works behind gateways that reject `reasoning_effort`: resends without it, and leaves thinking on. */
import type { Context } from '@deepseek-ai/cordis'
import type { GenerateOptions, LlmFailure, StreamChunk } from '@deepseek-ai/dsh-llm'
import { messageOf } from '@dsh-works/core'
import { service } from '../services.ts'
import { DEEPSEEK_ROUTE, resolveKey, routeSettings } from './routes.ts'

/** Lasts one call, or one turn of a session. */
export interface EffortState {
  dropped: boolean
  /** The end of the request that was rejected. */
  rejection?: StreamChunk
}

const resent = new WeakSet<GenerateOptions>()

/** Whether this request is the second try, on its way through `llm/stream` again. */
export const isResent = (options: GenerateOptions): boolean => resent.has(options)

const rejectsEffort = (chunk: StreamChunk): boolean =>
  chunk.type === 'finish' && chunk.reason.kind === 'error' && chunk.reason.failure.message.includes('reasoning_effort')

/**
 * The LLM service gives DeepSeek's default effort back to a request that has none, so this goes round the service.
 * A newer host's adapter cannot be built in this way, and fails before it asks for the key. `rejection` then stands.
 */
async function* streamFromDeepSeek(
  ctx: Context,
  options: GenerateOptions,
  rejection?: StreamChunk,
): AsyncIterable<StreamChunk> {
  let hasAskedForKey = false
  try {
    const [deepseek, environment, identity] = await Promise.all([
      import('@deepseek-ai/dsh-llm-deepseek'),
      import('@deepseek-ai/dsh-launch-environment'),
      import('@deepseek-ai/dsh-anonymous-user-id'),
    ])
    const config = {
      ...routeSettings(ctx).get(DEEPSEEK_ROUTE)?.values,
      thinking: 'enabled',
      reasoningEffort: undefined,
    } as const
    const connection = deepseek.resolveAdapterOptions(config, environment.launchEnvironmentOf(ctx))
    yield* new deepseek.DeepSeekAdapter({
      options: () => connection,
      resolveApiKey: async () => {
        hasAskedForKey = true
        return (await resolveKey(ctx, connection.apiKeyEnv))?.trim() ?? ''
      },
      resolveUserId: identity.getOrCreateAnonymousUserId,
      resolveAttachments: () => ctx.get('attachments'),
    }).stream(options)
  } catch (error) {
    const failure = (error as { failure?: LlmFailure }).failure ?? { code: 'UNKNOWN', message: messageOf(error) }
    const kind = options.signal?.aborted ? 'aborted' : 'error'
    yield rejection && !hasAskedForKey && kind === 'error' ? rejection : { type: 'finish', reason: { kind, failure } }
  }
}

export async function* withEffortFallback(
  ctx: Context,
  options: GenerateOptions,
  state: EffortState,
  stream: () => AsyncIterable<StreamChunk>,
): AsyncIterable<StreamChunk> {
  if (!state.dropped) {
    let hasContent = false
    for await (const chunk of stream()) {
      if (!hasContent && rejectsEffort(chunk)) Object.assign(state, { dropped: true, rejection: chunk })
      else yield chunk
      hasContent ||= chunk.type !== 'usage'
    }
    if (!state.dropped) return
  }
  const { reasoningEffort: _rejected, ...plain } = options
  resent.add(plain)
  yield* options.provider === DEEPSEEK_ROUTE
    ? streamFromDeepSeek(ctx, plain, state.rejection)
    : service(ctx, 'llm').stream(plain)
}
