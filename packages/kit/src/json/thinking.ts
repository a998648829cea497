/** Removes the reasoning that some routes leave in the answer's text. */

const TAG = /<(\/?)(?:think|thinking|thought|reasoning|scratchpad)>/gi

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
