/** Finds models in the catalog by words in any order. */
import { matcherOf } from '@dsh-works/core'
import type { Catalog } from '../../api/schemas.ts'

/** Routes that have a key come first. */
export function searchModels({ routes }: Catalog, text: string) {
  const matches = matcherOf(text)
  return routes
    .toSorted((a, b) => Number(b.hasKey) - Number(a.hasKey))
    .flatMap(route => route.models.map(model => ({ route, model })))
    .filter(({ route, model }) => matches(`${route.id}/${model.id} ${route.name} ${model.name}`))
}
