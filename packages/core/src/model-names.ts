/** How models are written and told apart. */
import { WorksError } from './errors.ts'
import type { ModelRef, ModelTarget } from './model.ts'

export const modelName = ({ provider, model }: ModelRef): string => `${provider}/${model}`

/** Splits `provider/model` at the first slash; a model id may hold more. */
export function parseModelName(name: string): ModelRef {
  const [, provider, model] = /^([^/]+)\/(.+)$/.exec(name) ?? []
  if (provider && model) return { provider, model }
  throw new WorksError('invalid', `"${name}" is not a model. Write provider/model, such as openai/gpt-5.`)
}

/** A model id without its date or what gateways add to it: `OpenAI/GPT-5:free` and `us.openai.gpt-5-v1:0` are both `gpt-5`. */
const bareModelId = (model: string): string =>
  model
    .trim()
    .toLowerCase()
    .replace(/^.*\//, '')
    .replace(
      /^(?:[a-z]+\.)+(?=[a-z])|^(?:openai|anthropic|google|deepseek|xai|azure):(?=[a-z])|^(?:openai|anthropic|google|xai|azure)-(?=[a-z])/,
      '',
    )
    .replace(/:(?:free|nitro|floor|online|thinking|exacto|latest)$|-v\d+:\d+$/, '')
    .replace(/[-@](?:20\d\d-?\d\d-?\d\d|latest)$/, '')

export const isIndependentJudge = (judge: ModelRef, targets: readonly ModelRef[]): boolean =>
  targets.every(target => bareModelId(target.model) !== bareModelId(judge.model))

/** Gives every target a label of its own, from the settings that set it apart. */
export function labelTargets<Target extends ModelTarget>(targets: readonly Target[]): (Target & { label: string })[] {
  const taken = new Set<string>()
  return targets.map(target => {
    const settings = [
      target.reasoningEffort,
      target.temperature !== undefined && `t=${target.temperature}`,
      target.preset,
      target.systemPrompt && 'system prompt',
    ].filter(Boolean)
    const wanted = target.label ?? [modelName(target), ...settings].join(' · ')
    let label = wanted
    for (let copy = 2; taken.has(label); copy++) label = `${wanted} (${copy})`
    taken.add(label)
    return { ...target, label }
  })
}
