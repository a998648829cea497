import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { ALPHA, askedNumber, benchOf, FLASH, numberCases } from '../support/bench.ts'
import { startDsh } from '../support/host.ts'

let dsh, bench, call
beforeAll(async () => {
  dsh = await startDsh(['bench', 'flow'])
  bench = benchOf(dsh)
  call = dsh.client()
})
afterAll(() => dsh.close())
beforeEach(() => {
  dsh.model.requests.length = 0
  // The first answer is one too high, and only a second look mends it.
  dsh.model.script = request => ({
    text: String(askedNumber(request) + (/Check/.test(request.prompt) ? 0 : 1)),
    usage: { input: 5, output: 1 },
  })
})

function chain(...steps) {
  const nodes = [{ id: 'input', type: 'input' }, ...steps, { id: 'out', type: 'output' }]
  return {
    schemaVersion: 1,
    name: 'Twice',
    nodes,
    edges: nodes.slice(1).map(({ id }, index) => ({ from: nodes[index].id, to: id })),
  }
}
const draft = { id: 'draft', type: 'agent', prompt: '{{ input.text }}' }
const check = { id: 'review', type: 'agent', prompt: 'Check {{ draft }} for: {{ input.text }}' }
const store = (definition, more = {}) =>
  call('flow/import', { filename: 'flow.json', text: JSON.stringify(definition), ...more })
const asTarget = ({ id }) => ({ ...FLASH, flow: { id } })

describe('a flow as a Bench target', () => {
  it('is measured against a single model, as it was when the run began', async () => {
    const flow = await store(chain(draft, check))
    expect(await bench.call('benchmark.models/flows', {})).toEqual([{ id: flow.id, name: 'Twice' }])
    const { script } = dsh.model
    const edited = Promise.withResolvers()
    dsh.model.script = request => edited.promise.then(() => script(request))
    const started = await bench.start(numberCases(3), { targets: [FLASH, asTarget(flow)] })
    await store(chain(draft), { id: flow.id })
    edited.resolve()

    const run = await bench.finished(started)
    expect(run.targets[1].label).toMatch(/^Twice/)
    expect(run.scores.map(({ counts, spend }) => [counts.pass, spend.usage.input])).toEqual([
      [0, 15],
      [3, 30],
    ])
    expect(await call('flow.runs/list', {})).toMatchObject({ total: 0 })
  })

  it('keeps a judge that one of its nodes uses from judging, and refuses what would wait or is not authorised', async () => {
    const mixed = asTarget(await store(chain(draft, { ...check, model: 'gateway/alpha' })))
    expect(await bench.run(numberCases(1), { targets: [mixed], judge: ALPHA })).toMatchObject({
      notices: ['judge-not-independent'],
    })
    const refusal = async target => bench.start(numberCases(1), { targets: [target] })
    await expect(refusal({ ...mixed, price: { input: 1, output: 1, cacheRead: 1, currency: 'USD' } })).rejects.toThrow(
      'one price',
    )
    await expect(refusal(asTarget(await store(chain({ id: 'ok', type: 'approval' }))))).rejects.toThrow('Approval')
    await expect(refusal(asTarget(await store(chain({ id: 'sh', type: 'command', command: 'true' }))))).rejects.toThrow(
      'authorises',
    )
  })

  it('stops with the run, and is not resumed by Flow after a crash', async () => {
    const target = asTarget(await store(chain(draft, check)))
    dsh.model.script = () => ({ end: 'hang' })
    const { id } = await bench.start(numberCases(1), { targets: [target] })
    await expect.poll(() => dsh.model.requests.length).toBe(1)
    await bench.call('benchmark.runs/cancel', { id })
    await expect.poll(() => dsh.model.requests[0].state).toBe('aborted')

    await bench.call('benchmark.runs/resume', { id })
    await expect.poll(() => dsh.model.requests.length).toBe(2)
    await dsh.stop('SIGKILL')
    await dsh.start()
    expect((await bench.finished({ id })).results).toMatchObject([{ error: { source: 'interrupted' } }])
    await expect
      .poll(async () => (await call('flow.runs/list', {})).items.map(({ status }) => status))
      .toEqual(['cancelled'])
    expect(dsh.model.requests).toHaveLength(2)
  })
})
