/** From the saved choice of back end to a way of asking it. Each SDK loads on first use. */
import { modelName } from '@dsh-works/core'
import type { Context } from '@dsh-works/kit/host'
import type { JudgeSettings } from '../../api.ts'
import { SERVICES } from '../../domain/catalog.ts'
import { JudgeError, type Send } from './back-end.ts'
import { askChatModel } from './chat.ts'
import { findKey } from './keys.ts'

const SDKS = {
  TYPESAFE: { maxQuestions: 250, load: () => import('./typesafe.ts') },
  OPENAI: { maxQuestions: 400, load: () => import('./openai.ts') },
  OPENROUTER: { maxQuestions: 200, load: () => import('./openrouter.ts') },
}
/** A chat model writes its answers one after another, so more would not arrive in time. */
const MAX_CHAT_QUESTIONS = 100

export interface BackEnd {
  /** As the ledger shows it. */
  name: string
  maxQuestions: number
  open(): Promise<Send>
}

export function backEndOf(ctx: Context, judge: Exclude<JudgeSettings, { backEnd: 'none' }>): BackEnd {
  if (judge.backEnd === 'chat') {
    const model = judge.model ?? ctx.get('agentDefaultModel')?.currentSelection()
    return {
      name: model ? modelName(model) : 'chat',
      maxQuestions: MAX_CHAT_QUESTIONS,
      async open() {
        if (!model) throw new JudgeError('rejected', 'DSH has no default model. Choose one for the judge.')
        return askChatModel(ctx, { provider: model.provider, model: model.model })
      },
    }
  }
  const usual = SERVICES[judge.backEnd]
  const { endpoint = usual.endpoint, model = usual.model } = judge
  const { maxQuestions, load } = SDKS[usual.vendor]
  return {
    name: model,
    maxQuestions,
    async open() {
      const { key } = await findKey(ctx, judge.backEnd, endpoint)
      if (!key) throw new JudgeError('no-key', 'No key is set for this back end.')
      return (await load()).connect({ endpoint, model, key })
    },
  }
}
