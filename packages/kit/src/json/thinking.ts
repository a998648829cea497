/** Removes the reasoning that some routes leave in the answer's text. */

const NAMES = '(?:think|thinking|thought|reasoning|scratchpad)'
const TAG = new RegExp(`<(/?)${NAMES}>`, 'gi')
const MENTION = new RegExp(String.raw`<[\\/?]*${NAMES}\b`, 'i')

/** Whether a text or a pattern spells out one of the tags. */
export const namesThinking = (text: string): boolean => MENTION.test(text)

/**
 * A block that never closes was cut short, and holds no answer. A block that never opens was opened by the
 * model's chat template.
 */
export function withoutThinking(text: string): string {
  let kept = ''
  let from = 0
  let inside = false
  for (const { 0: tag, 1: closing, index } of text.matchAll(TAG)) {
    if (!inside) kept = closing ? '' : kept + text.slice(from, index)
    inside = !closing
    from = index + tag.length
  }
  return inside ? kept : kept + text.slice(from)
}
