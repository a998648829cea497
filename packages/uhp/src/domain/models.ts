/** DSH's models under the names that a client uses. */
import { modelName, type ModelRef } from '@dsh-works/core'
import type { Catalog } from '@dsh-works/kit'
import { Refusal } from './errors.ts'

export type Models = Omit<Catalog, 'presets'>

export interface Offer {
  id: string
  ref: ModelRef
  label: string
  available: boolean
}

/** The default model comes first, and is on offer even if its route does not list it. */
export function offersOf({ routes, defaultModel }: Models): Offer[] {
  const offers = routes.flatMap(({ id: provider, hasKey, models }) => {
    const isHome = defaultModel?.provider === provider && !models.some(({ id }) => id === defaultModel.model)
    return [...models, ...(isHome ? [{ id: defaultModel.model, name: defaultModel.model }] : [])].map(
      ({ id, name }) => {
        const ref = { provider, model: id }
        return { id: modelName(ref), ref, label: name, available: hasKey }
      },
    )
  })
  const isDefault = ({ id }: Offer) => Number(defaultModel !== undefined && id === modelName(defaultModel))
  return offers.sort((a, b) => isDefault(b) - isDefault(a))
}

/** `name` is `provider/model`, or a model's own id, which the first route that can serve it gets. */
export function findOffer(offers: readonly Offer[], name: string): Offer | undefined {
  const sameModel = offers.filter(({ ref }) => ref.model === name)
  return offers.find(({ id }) => id === name) ?? sameModel.find(({ available }) => available) ?? sameModel[0]
}

export const defaultName = ({ defaultModel }: Models, chosen = ''): string =>
  chosen || (defaultModel ? modelName(defaultModel) : '')

/** Another model is never put in its place. */
export function chooseModel(catalog: Models, name: string): ModelRef {
  const offer = findOffer(offersOf(catalog), name)
  if (offer?.available) return offer.ref
  const cause = offer ? `The provider of ${offer.id} has no key.` : `This server has no model "${name}".`
  throw new Refusal('model_unavailable', `${cause} The models list shows what is available.`, { param: 'model' })
}
