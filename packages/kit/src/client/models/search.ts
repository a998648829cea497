/** Finds models in the catalog by words in any order. */
import type { Catalog } from '../../api/schemas.ts'

/** NFKC turns the full-width letters of a Chinese keyboard into plain ones. */
const fold = (text: string) => text.normalize('NFKC').toLowerCase()

/** Routes that have a key come first. */
export function searchModels({ routes }: Catalog, text: string) {
  const words = fold(text).split(/\s+/)
  return routes
    .toSorted((a, b) => Number(b.hasKey) - Number(a.hasKey))
    .flatMap(route => route.models.map(model => ({ route, model })))
    .filter(({ route, model }) => {
      const names = fold(`${route.id}/${model.id} ${route.name} ${model.name}`)
      return words.every(word => names.includes(word))
    })
}
