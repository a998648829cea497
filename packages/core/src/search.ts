/** Searching by typed words. */

/** Case makes no difference, and neither do the full-width letters of a Chinese keyboard. */
export const foldText = (text: string): string => text.normalize('NFKC').toLowerCase()

/** Gives the test of whether a text holds every word of `search`, in any order. */
export function matcherOf(search: string): (text: string) => boolean {
  const words = foldText(search).split(/\s+/)
  return text => {
    const folded = foldText(text)
    return words.every(word => folded.includes(word))
  }
}
