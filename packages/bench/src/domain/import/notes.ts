/** What an import has to tell. A remark that holds for many places is made once, with the first of them. */
import { listed } from './content.ts'

export class Notes {
  readonly #places = new Map<string, Set<string>>()

  add(sentence: string, place?: string): void {
    const remark = sentence.replace(/\.$/, '')
    const places = this.#places.get(remark) ?? new Set()
    this.#places.set(remark, place === undefined ? places : places.add(place))
  }

  list(): string[] {
    return Array.from(this.#places, ([remark, places]) =>
      places.size > 0 ? `${remark}: ${listed([...places])}.` : `${remark}.`,
    )
  }
}
