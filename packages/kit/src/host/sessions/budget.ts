/** The steps and output tokens that one turn may use, its subagents included. */
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { service } from '../services.ts'
import type { Undo } from './family.ts'
import type { Transcript } from './transcript.ts'

export interface Budget {
  maxSteps?: number
  /** Over the whole turn. Each request asks for no more than is left. */
  maxOutputTokens?: number
}

/** DSH repeats a request's limit in the agent's later requests, so the next one is given its own back. */
function restoreTokenLimit(agent: Agent): void {
  const stop = agent.ctx.on('agent/request', async (_step, next) => {
    stop()
    const { maxTokens: _spent, ...config } = await next()
    const { maxTokens } = agent.options
    return { ...config, ...(maxTokens && { maxTokens }) }
  })
}

export function holdToBudget(
  ctx: Context,
  agent: Agent,
  { maxSteps = Infinity, maxOutputTokens = Infinity }: Budget,
  transcript: Transcript,
  onSpent: (what: 'steps' | 'tokens') => void,
): Undo[] {
  const tokensLeft = () => maxOutputTokens - (transcript.usage?.output ?? 0)
  const stopCounting = agent.ctx.on('agent/pre-step', async (_step, next) => {
    const spent = transcript.stepsBegun >= maxSteps ? 'steps' : tokensLeft() <= 0 ? 'tokens' : undefined
    if (spent) {
      onSpent(spent)
      return { kind: 'reject' }
    }
    // Counted before it runs, so that subagents working side by side cannot all take the last step.
    transcript.stepsBegun++
    return next()
  })
  if (maxOutputTokens === Infinity) return [stopCounting]

  const stopCapping = agent.ctx.on(
    'agent/request',
    async (_step, next) => {
      const config = await next()
      const { defaultMaxTokens = Infinity } = await service(ctx, 'llm').resolveModelInfo(config.provider, config.model)
      return { ...config, maxTokens: Math.max(1, Math.min(tokensLeft(), defaultMaxTokens)) }
    },
    { prepend: true },
  )
  const restore = () => void (ctx.get('agents')?.get(agent.id) === agent && restoreTokenLimit(agent))
  return [stopCounting, stopCapping, restore]
}
