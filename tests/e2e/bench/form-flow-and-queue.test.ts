import { afterAll, beforeAll, expect, it } from 'vitest'
import { askedNumber, benchOf, numberCases, suiteFile } from '../support/bench.ts'
import { button, expectText, openPage, startBrowser } from '../support/browser.ts'
import { startDsh } from '../support/host.ts'
import { REDIS_PASSWORD, startRedis } from '../support/redis.ts'

let dsh, bench, browser, redis
beforeAll(async () => {
  ;[dsh, browser, redis] = await Promise.all([startDsh(['bench', 'flow']), startBrowser(), startRedis()])
  bench = benchOf(dsh)
  dsh.model.script = request => String(askedNumber(request))
})
afterAll(() => Promise.all([browser.close(), dsh.close(), redis.kill()]))

async function openForm(name, cases) {
  await bench.call('benchmark.suites/import', suiteFile(cases, name))
  const page = await browser.open(dsh)
  const view = await openPage(page, 'Bench')
  await view.getByText(name, { exact: true }).first().click()
  return { page, view }
}

async function startedRun(name) {
  const find = async () => (await bench.call('benchmark.runs/list', {})).items.find(({ suite }) => suite.name === name)
  await expect.poll(find, { timeout: 60_000 }).toBeDefined()
  return find()
}

it('adds a flow beside a model, and authorises the commands that it shows', async () => {
  const nodes = [
    { id: 'input', type: 'input' },
    { id: 'ask', type: 'agent', prompt: 'In a flow: {{ input.text }}' },
    { id: 'out', type: 'output' },
  ]
  const edges = nodes.slice(1).map(({ id }, index) => ({ from: nodes[index].id, to: id }))
  const text = JSON.stringify({ schemaVersion: 1, name: 'Relay', nodes, edges })
  const flow = await dsh.client()('flow/import', { filename: 'flow.json', text })
  const [item] = numberCases(1)
  const { page, view } = await openForm('Flowing', [
    { ...item, checks: [...item.checks, { type: 'command', command: 'true' }] },
  ])

  await button(view, 'Add a flow').click()
  await expectText(view.getByLabel('Flow that answers')).toContain('Relay')
  await button(view, 'Start run').click()
  await button(page.getByRole('dialog'), 'Allow and run').click()
  const run = await bench.finished(await startedRun('Flowing'))
  expect(run.targets.map(target => target.flow?.id)).toEqual([undefined, flow.id])
  expect(run.scores.map(({ counts }) => counts.pass)).toEqual([3, 3])
  expect(dsh.model.requests.filter(({ prompt }) => prompt.includes('In a flow: Say 1'))).toHaveLength(3)
  await expectText(view).toContain('Relay · ')
})

it('sends a run to a queue, says that it waits for a worker, and keeps no password', async () => {
  const { page, view } = await openForm('Queued', numberCases(1))
  await view.getByLabel('Queue server').fill('127.0.0.1')
  await expectText(view).toContain('An address that starts with redis://')
  await view.getByLabel('Queue server').fill(redis.url)
  await button(view, 'Start run').click()
  const { id, redis: address } = await startedRun('Queued')
  expect(address).toBe(`redis://127.0.0.1:${redis.port}`)
  await expectText(view).toContain('Waiting for a worker')
  expect(await page.evaluate('JSON.stringify([localStorage, sessionStorage])')).not.toContain(REDIS_PASSWORD)
  await bench.call('benchmark.runs/cancel', { id })
})
