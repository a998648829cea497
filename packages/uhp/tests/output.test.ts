import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { Output } from '../src/domain/output.ts'
import { Scrubber } from '../src/domain/scrubber.ts'
import { answerOf } from '../src/domain/wire.ts'

const KEY = 'key-0123456789'
const scrub = (text: string) => text.replaceAll(KEY, '[redacted]')
const seeded = { seed: 20_260_811, numRuns: 300 }
const FILE = { type: 'container_file_citation', container_id: 'c', file_id: 'f', filename: 'a', download_url: 'u' }

function record(work: (output: Output) => void) {
  const events = []
  const output = new Output(event => events.push(event), scrub)
  work(output)
  return { events, items: output.items }
}

/** Builds the items as a client would, and fails on an event for an item that is not open. */
function assemble(events) {
  const items = []
  for (const { type, output_index: at, item, delta, annotation } of events) {
    if (type === 'response.output_item.added') expect(items.push({ text: '', citations: 0 }) - 1).toBe(at)
    else if (at !== undefined) expect(items[at].done).toBeUndefined()
    if (delta) items[at].text += delta
    if (annotation) items[at].citations++
    if (type === 'response.output_item.done') items[at].done = item
  }
  return items
}

describe('Scrubber', () => {
  it('removes a key wherever the pieces are cut, and changes nothing else', () => {
    const texts = fc
      .array(fc.constantFrom(KEY, ' ', 'word', '"', '中文', '\n', 'x'.repeat(5_000)))
      .map(parts => parts.join(''))
    const property = fc.property(texts, fc.integer({ min: 3, max: 700 }), (text, size) => {
      const scrubber = new Scrubber(scrub)
      let passed = ''
      for (let at = 0; at < text.length; at += size) passed += scrubber.push(text.slice(at, at + size))
      return passed + scrubber.flush() === scrub(text)
    })
    return fc.assert(property, { ...seeded, numRuns: 100 })
  })

  it('passes on Chinese, which has no spaces, at once', () => {
    expect(new Scrubber(scrub).push('你好')).toBe('你好')
  })
})

describe('Output', () => {
  const actions = fc.array(
    fc.oneof(
      fc.tuple(fc.constant('write'), fc.constantFrom('message', 'reasoning'), fc.string()),
      fc.tuple(fc.constant('endAttempt'), fc.constant('answered')),
      fc.tuple(fc.constant('call'), fc.constant('id'), fc.constant('bash'), fc.string()),
      fc.tuple(fc.constant('result'), fc.constant('id'), fc.string()),
    ),
  )

  it('sends events that add up to its items, live and replayed', () => {
    const property = fc.property(actions, fc.subarray([FILE, FILE]), (steps, files) => {
      const { events, items } = record(output => {
        for (const [name, ...args] of steps) output[name](...args)
        output.finish('completed', files)
      })
      for (const built of [events, Output.replay({ status: 'completed', output: items })].map(assemble)) {
        expect(built.map(({ done }) => done)).toEqual(items)
        expect(built.map(({ text }) => text)).toEqual(
          items.map(item => (item.content ?? item.summary)?.[0].text ?? item.arguments ?? ''),
        )
        expect(built.reduce((sum, { citations }) => sum + citations, 0)).toBe(files.length)
      }
    })
    return fc.assert(property, seeded)
  })

  it.each([
    ['is withdrawn when a retry follows', 'Whole.', 'Whole.'],
    ['is kept when none does', '', 'Half'],
  ])("a failed attempt's text %s", (_name, retried, answer) => {
    const { items } = record(output => {
      output.write('message', 'Half')
      output.endAttempt('failed')
      output.write('message', retried)
      output.finish('incomplete', [])
    })
    expect(answerOf(items)).toBe(answer)
  })
})
