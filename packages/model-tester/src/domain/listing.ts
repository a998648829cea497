/** Which models are listed, which are hidden and why, and in what order. */
import { matcherOf } from '@dsh-works/core'
import type { Hidden, Provider, Sample, TestResult, View } from '../api.ts'

interface KnownProvider extends Omit<Provider, 'hidden'> {
  state: 'ready' | Exclude<Hidden, 'vision'>
  hasOwnModels: boolean
}

/** With a capital V, as in `GeminiProVision`, they are two words. */
const OTHER_WORDS = /(?:[Pp]ro|[Rr]e|[Tt]ele|[Dd]i)vision/g

/** A model that the user listed is always wanted. Plugins register "vision" copies of models that are already there. */
export function markHidden({ state, hasOwnModels, models, ...provider }: KnownProvider): Provider {
  const isVision = ({ id, name }: { id: string; name: string }) =>
    /vision/i.test(`${id} ${name}`.replace(OTHER_WORDS, ''))
  const hidden = state === 'ready' ? undefined : state
  return {
    ...provider,
    hidden,
    models: models.map(model => ({
      ...model,
      hidden: hidden ?? (!hasOwnModels && (isVision(model) || isVision(provider)) ? 'vision' : undefined),
    })),
  }
}

/** Vision entries count as models, and the rest as providers. */
export function countHidden(providers: Provider[]): [Hidden, number][] {
  const reasons = providers.flatMap(({ hidden, models }) => hidden ?? models.flatMap(model => model.hidden ?? []))
  return [...Map.groupBy(reasons, reason => reason)].map(([reason, all]) => [reason, all.length])
}

/** The providers that have a model to show, each with those models only. */
export function narrow(providers: Provider[], { search, showHidden }: Pick<View, 'search' | 'showHidden'>): Provider[] {
  const matches = matcherOf(search)
  return providers
    .map(provider => ({
      ...provider,
      models: provider.models.filter(
        ({ id, name, hidden }) => (showHidden || !hidden) && matches(`${provider.id}/${id} ${provider.name} ${name}`),
      ),
    }))
    .filter(({ models }) => models.length > 0)
}

export const modelsOf = (providers: Provider[]) =>
  providers.flatMap(({ id, models }) => models.map(model => ({ provider: id, model: model.id })))

export const STATUSES: Sample['status'][] = ['ok', 'slow', 'chat-only', 'down']

export type Standing = Pick<TestResult, 'status' | 'tokensPerSecond' | 'firstTokenMs' | 'totalMs'>

/** Lower is better. How soon a model failed is no merit, so such a model has no rank by time. */
function rankOf(standing: Standing | undefined, by: NonNullable<View['sort']>['by']): number | undefined {
  if (!standing) return undefined
  if (by === 'status') return STATUSES.indexOf(standing.status)
  const value = standing[by]
  if (value === null || standing.status === 'down' || standing.status === 'chat-only') return undefined
  return by === 'tokensPerSecond' ? -value : value
}

/** Models with nothing to compare come last, whichever way the rest goes. */
export function sorted<Item extends { standing?: Standing }>(items: Item[], sort: NonNullable<View['sort']>): Item[] {
  return items.toSorted((a, b) => {
    const [first, second] = [rankOf(a.standing, sort.by), rankOf(b.standing, sort.by)]
    if (first === undefined || second === undefined) return Number(first === undefined) - Number(second === undefined)
    return sort.worstFirst ? second - first : first - second
  })
}
