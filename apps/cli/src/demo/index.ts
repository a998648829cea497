/** The offline provider: scripted models with which everything can be tried. None of them is a language model. */
import type { Route } from '@dsh-works/launcher'
import { type ScriptedRequest, startScriptedModel } from '@dsh-works/scripted-model'
import { benchReply } from './bench.ts'
import { flowReply } from './flow.ts'
import { taskReply } from './task-board.ts'
import { testerReply } from './model-tester.ts'
import { jevReply } from './jev.ts'
import { uhpReply } from './uhp.ts'

const MODELS = ['scripted-careful', 'scripted-hasty', 'scripted-judge']
/** Each answers the requests that it recognises as its plugin's. */
const SCRIPTS = [jevReply, benchReply, flowReply, taskReply, testerReply, uhpReply]
const FALLBACK =
  'This is a scripted offline model, and it has no script for that. To talk to a real one, add a provider in Settings → Models.'

function script(request: ScriptedRequest) {
  const isHasty = request.model === 'scripted-hasty'
  return {
    delayMs: isHasty ? 40 : 120,
    tokensPerSecond: isHasty ? 900 : 400,
    tokensPerChunk: 8,
    ...(SCRIPTS.map(reply => reply(request)).find(Boolean) ?? { text: FALLBACK }),
  }
}

export async function startDemo(): Promise<{ route: Route; close(): Promise<void> }> {
  const { url, close } = await startScriptedModel(script, { record: false })
  const route = { name: 'Scripted (offline demo)', baseURL: url, apiKeyEnv: 'WORKS_SCRIPTED_API_KEY', models: MODELS }
  return { route: { ...route, api: 'openai-completions' }, close }
}
