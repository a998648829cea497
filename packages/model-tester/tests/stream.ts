/** Observations of imagined streams. */

/** `tokens` words at `rate` a second, in chunks of `size`; the first chunk arrives at `from`. */
export function paced(kind, tokens, rate, { size = 1, from = 1_000, word = 'word ' } = {}) {
  const deltas = []
  for (let sent = 0; sent < tokens; sent += size) {
    const count = Math.min(size, tokens - sent)
    const atMs = sent === 0 ? from : deltas.at(-1).atMs + (count * 1000) / rate
    deltas.push({ kind, text: word.repeat(count), atMs, lagMs: 0, wasAwaited: true })
  }
  return deltas
}

export const observed = (deltas, tokens, more = {}) => ({
  deltas,
  tokens,
  text: deltas.flatMap(({ kind, text }) => (kind === 'answer' ? text : [])).join(''),
  totalMs: (deltas.at(-1)?.atMs ?? 0) + 300,
  hasReasoned: deltas.some(({ kind }) => kind === 'reasoning'),
  toolCalls: [],
  ...more,
})
