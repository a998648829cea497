import { describe, expect, it } from 'vitest'
import { speedOf } from '../src/domain/speed.ts'
import { observed, paced } from './stream.ts'

const answer = paced('answer', 100, 50, { from: 9_000 })
const thinking = [...paced('reasoning', 470, 100), ...paced('answer', 40, 100, { from: 5_700 })]
const summary = [...paced('reasoning', 30, 5), ...answer]

it.each([
  ['streamed reasoning, counted apart', thinking, { output: 510, reasoning: 470 }, 100],
  ['streamed reasoning, not counted apart', thinking, { output: 510 }, 100],
  ['streamed reasoning, counted beside the output', thinking, { output: 40, reasoning: 470 }, 100],
  ['streamed reasoning that the usage omits', thinking, { output: 40 }, 100],
  ['unstreamed reasoning, counted apart', answer, { output: 600, reasoning: 500 }, 50],
  ['unstreamed reasoning, counted beside the output', answer, { output: 100, reasoning: 500 }, 50],
  ['a little unstreamed reasoning, counted beside the output', answer, { output: 100, reasoning: 60 }, 50],
  ['very little of it, counted beside the output', answer, { output: 100, reasoning: 25 }, 50],
  ['a summary of reasoning, counted apart', summary, { output: 600, reasoning: 500 }, 50],
  [
    'reasoning that came in one chunk',
    [...paced('reasoning', 400, 1, { size: 400, from: 8_980 }), ...answer],
    { output: 500 },
    50,
  ],
  ['Chinese', paced('answer', 100, 50, { word: '彩虹' }), { output: 100 }, 50],
  ['a vocabulary that splits more words', paced('answer', 100, 50, { size: 10, word: 'rain, ' }), { output: 240 }, 120],
])('times %s', (_name, deltas, tokens, rate) => {
  expect(speedOf(observed(deltas, tokens))).toBeCloseTo(rate, 6)
})

const oneRead = answer.map((delta, index) => ({ ...delta, wasAwaited: index === 0 }))

it.each([
  ['no-usage', answer, undefined],
  ['no-usage', answer, { output: 0 }],
  ['at-once', paced('answer', 100, 50, { size: 100 }), { output: 100 }],
  ['at-once', paced('answer', 50, 1_000), { output: 50 }],
  ['at-once', oneRead, { output: 100 }],
  ['at-once', [], { output: 5 }],
  ['at-once', [], { output: 600, reasoning: 500 }],
  ['hidden-reasoning', answer, { output: 600 }],
  ['hidden-reasoning', answer, { output: 120 }],
  ['hidden-reasoning', answer, { output: 600, reasoning: 0 }],
  ['hidden-reasoning', summary, { output: 600 }],
  ['usage-too-low', answer, { output: 1 }],
  ['host-busy', answer.map(delta => ({ ...delta, lagMs: 200 })), { output: 100 }],
])('gives no speed: %s (case %#)', (reason, deltas, tokens) => {
  expect(speedOf(observed(deltas, tokens))).toBe(reason)
})

it('takes an empty reasoning block as proof of unstreamed reasoning', () => {
  expect(speedOf(observed(answer, { output: 105 }, { hasReasoned: true }))).toBe('hidden-reasoning')
})

it('has a speed from a window of 50 ms', () => {
  expect(speedOf(observed(paced('answer', 51, 1_000), { output: 51 }))).toBeCloseTo(1_000)
})

it('counts a pause in the stream against the model', () => {
  const deltas = [...paced('answer', 51, 50, { from: 0 }), ...paced('answer', 50, 50, { from: 3_020 })]
  expect(speedOf(observed(deltas, { output: 101 }))).toBeCloseTo(25)
})

describe('over seeded streams', () => {
  let seed = 7
  const upTo = max => 1 + ((seed = (seed * 48_271) % 2_147_483_647) % max)
  const streams = Array.from({ length: 300 }, () => {
    const [size, rate] = [upTo(25), upTo(1_000)]
    const tokens = size * 6 + 100 + upTo(400)
    return { size, rate, tokens, deltas: paced('answer', tokens, rate, { size }) }
  })

  it('finds the true rate, whatever the size of the chunks', () => {
    for (const { deltas, tokens, rate } of streams)
      expect(speedOf(observed(deltas, { output: tokens }))).toBeCloseTo(rate, 6)
  })

  it('finds it when each chunk is several events that are read together', () => {
    for (const { deltas, tokens, rate } of streams) {
      const split = deltas.flatMap(delta =>
        delta.text.match(/\S+ /g).map((text, index) => ({ ...delta, text, wasAwaited: index === 0 })),
      )
      expect(speedOf(observed(split, { output: tokens }))).toBeCloseTo(rate, 6)
    }
  })

  it('is within 3% or absent when the host reads every chunk late', () => {
    const errors = streams.flatMap(({ deltas, tokens, rate }) => {
      const spanMs = deltas.at(-1).atMs - deltas[0].atMs
      const lagMs = (spanMs * upTo(60)) / 1000
      // Any chunk may have waited that long, and the first ones did.
      const late = deltas.map(delta => ({ ...delta, lagMs, atMs: Math.max(delta.atMs, deltas[0].atMs + lagMs) }))
      const speed = speedOf(observed(late, { output: tokens }))
      return speed === 'host-busy' ? [] : Math.abs(speed / rate - 1)
    })
    expect(errors.length).toBeGreaterThan(100)
    expect(Math.max(...errors)).toBeLessThan(0.0301)
  })

  it('stays within 1% when the host reads the first or the last chunk late', () => {
    for (const { deltas, tokens, rate } of streams) {
      const lagMs = ((deltas[1].atMs - deltas[0].atMs) * upTo(90)) / 100
      const at = upTo(2) === 1 ? 0 : -1
      const late = deltas.with(at, { ...deltas.at(at), atMs: deltas.at(at).atMs + lagMs, lagMs })
      expect(Math.abs(speedOf(observed(late, { output: tokens })) / rate - 1)).toBeLessThan(0.0102)
    }
  })
})
