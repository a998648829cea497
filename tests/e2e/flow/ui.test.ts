import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest'
import { button, expectText, expectTexts, openPage, sendMessage, startBrowser, tab } from '../support/browser.ts'
import { echo, flowOf, flowsOf, INPUT, OUTPUT } from '../support/flow.ts'
import { startDsh } from '../support/host.ts'

let dsh, flows, browser
beforeAll(async () => {
  ;[dsh, browser] = await Promise.all([startDsh(['flow']), startBrowser()])
  flows = flowsOf(dsh)
})
afterAll(() => Promise.all([browser.close(), dsh.close()]))
beforeEach(() => {
  dsh.model.requests.length = 0
  dsh.model.script = echo
})

const node = (page, id) => page.locator(`.react-flow__node[data-id="${id}"]`)
const field = (page, label) => page.getByRole('textbox', { name: label, exact: true })
const stored = async id => (await flows.call('flow/get', { id })).definition
const promptsOf = async id => (await stored(id)).nodes.map(({ prompt }) => prompt)
const add = (name, nodes, edges = '') => flows.call('flow/put', { definition: flowOf(nodes, edges, { name }) })
const pick = (page, name) => page.getByRole('list', { name: 'Your flows' }).getByText(name, { exact: true }).click()
const expectRun = page => expectText(page.getByRole('region', { name: 'Latest run' }))

async function openFlow(name, options = {}) {
  const page = await browser.open(dsh, options)
  await openPage(page, 'Flow')
  await pick(page, name)
  return page
}

async function drag(page, from, to) {
  await from.hover()
  await page.mouse.down()
  const { x, y, width, height } = await to.boundingBox()
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 4 })
  await page.mouse.up()
}

async function start(page) {
  await button(page, 'Run').click()
  await button(page.getByRole('dialog'), 'Start').click()
}

it('draws a flow by mouse, runs it with no press on save, and finds it intact after a reload', async () => {
  const page = await browser.open(dsh, { viewport: { width: 1500, height: 900 } })
  await openPage(page, 'Flow')
  await button(page, 'New flow').click()
  const stage = page.locator('.dwf-stage')
  for (const [index, type] of ['Input', 'Agent', 'Output'].entries()) {
    await button(page, type).dragTo(stage, { targetPosition: { x: 150 + index * 250, y: 150 + index * 120 } })
  }
  await drag(page, node(page, 'input').locator('.source'), node(page, 'agent').locator('.target'))
  await drag(page, node(page, 'agent').locator('.source'), node(page, 'result'))
  await expectText(node(page, 'agent')).toContain('It needs a prompt')

  await node(page, 'agent').click()
  await field(page, 'Prompt').pressSequentially('Greet {{input.')
  await page.getByRole('option', { name: 'input.text' }).click()
  await button(page, 'Run').click()
  await field(page, 'text').fill('Ada')
  await button(page, 'Start').click()
  await expectText(node(page, 'result')).toContain('<Greet Ada>')
  await expectText(node(page, 'agent')).toContain('15 tokens')
  expect(flows.prompts()).toEqual(['Greet Ada'])

  const drawn = await stored('Untitled flow')
  await page.reload()
  await page.locator('textarea:not([readonly])').waitFor()
  await openPage(page, 'Flow')
  await expectText(node(page, 'result')).toContain('<Greet Ada>')
  expect(await page.locator('.react-flow__edge').count()).toBe(2)
  expect(await stored('Untitled flow')).toEqual(drawn)
  expect(drawn).toMatchObject({
    nodes: [{ id: 'input' }, { prompt: 'Greet {{ input.text }}' }, { id: 'result' }],
    edges: [
      { from: 'input', to: 'agent' },
      { from: 'agent', to: 'result' },
    ],
  })

  await button(page, 'Details').click()
  await page.getByRole('list', { name: 'Timeline' }).getByText('agent').click()
  await expectTexts(page.locator('.dwf-side pre')).toEqual(['<Greet Ada>', 'Greet Ada'])
})

it('renames, moves, copies, pastes, undoes and restores', async () => {
  const { id } = await add('Edits', { a: 'a', b: 'a {{ a }}' }, 'a>b')
  const page = await openFlow('Edits')
  await node(page, 'a').click()
  await field(page, 'Name').fill('first')
  await page.keyboard.press('Tab')
  await expect.poll(() => promptsOf(id)).toEqual(['a', 'a {{ first }}'])
  expect(await field(page, 'Prompt').evaluate(area => area === document.activeElement)).toBe(true)

  const place = async () => (await stored(id)).nodes[0].position
  const before = await place()
  await drag(page, node(page, 'first'), page.locator('.dwf-float'))
  await expect.poll(place).not.toEqual(before)
  await page.keyboard.press('ControlOrMeta+z')
  await expect.poll(place).toEqual(before)

  for (const key of ['a', 'c', 'v']) await page.keyboard.press(`ControlOrMeta+${key}`)
  const doubled = ['a', 'a {{ first }}', 'a', 'a {{ first2 }}']
  await expect.poll(() => promptsOf(id)).toEqual(doubled)
  await page.keyboard.press('Delete')
  await expect.poll(() => promptsOf(id)).toHaveLength(2)
  await page.keyboard.press('ControlOrMeta+z')
  await expect.poll(() => promptsOf(id)).toEqual(doubled)
  await page.keyboard.press('ControlOrMeta+Shift+z')
  await expect.poll(() => promptsOf(id)).toHaveLength(2)

  await button(page, 'Version history').click()
  await button(page, 'Restore').last().click()
  await expect.poll(() => promptsOf(id)).toEqual(['a', 'a {{ a }}'])
})

it('sends a pending save to its own flow, keeps it over a reload, and never overwrites another tab', async () => {
  const [a, b] = [await add('A', { n: 'of A' }), await add('B', { n: 'of B' })]
  const page = await openFlow('A', { expectedErrors: /ERR_FAILED/ })
  const gate = Promise.withResolvers()
  await page.route('**/api/flow/put', route => gate.promise.then(() => route.continue()))
  async function edit(name, prompt) {
    await button(page, 'All flows').click()
    await pick(page, name)
    await node(page, 'n').click()
    if (prompt) await field(page, 'Prompt').fill(prompt)
  }
  await edit('B', 'edited')
  await edit('A')
  gate.resolve()
  await expect.poll(() => promptsOf(b.id)).toEqual(['edited'])
  expect(await flows.call('flow/get', { id: a.id })).toMatchObject({ revision: 1 })

  await page.route('**/api/flow/put', route => route.abort())
  await field(page, 'Prompt').fill('mine')
  await expectText(page.locator('.dwf-saving')).toBe('Not saved')
  await flows.call('flow/put', { id: a.id, revision: 1, definition: flowOf({ n: 'theirs' }, '', { name: 'A' }) })
  page.on('dialog', dialog => dialog.accept())
  await page.reload()
  await page.unrouteAll()
  await page.locator('textarea:not([readonly])').waitFor()
  await openPage(page, 'Flow')
  await button(page, 'Save mine as a copy').click()
  await expectText(page.locator('.dwf-title')).toBe('A (copy)')
  expect([await promptsOf(a.id), await promptsOf('A (copy)')]).toEqual([['theirs'], ['mine']])
})

it('streams on the canvas, stops, continues after a fix, marks stale outputs, pins, and takes an approval', async () => {
  await add('Live', { a: 'a', b: 'hang', ask: { type: 'approval' }, out: OUTPUT }, 'a>b b>ask ask>out')
  const page = await openFlow('Live', { viewport: { width: 1700, height: 900 } })
  await start(page)
  await expectText(node(page, 'b')).toMatch(/Running\s+half an answer/)
  await button(page, 'Stop').click()
  await expectTexts(page.locator('.dwf-node .dw-badge')).toEqual(['Done', 'Stopped', 'Not run', 'Not run'])

  await node(page, 'b').click()
  await tab(page, 'Settings').click()
  await field(page, 'Prompt').fill('b {{ a }}')
  await button(page, 'Continue').click()
  await expectText(page.locator('.dw-nav-count')).toBe('1')
  await button(page, 'Review ask').click()
  await field(page.getByRole('dialog'), 'Value').fill('edited')
  await button(page, 'Approve').click()
  await expectText(node(page, 'out')).toContain('edited')

  await node(page, 'a').click()
  await tab(page, 'Result').click()
  await button(page, 'Pin this output').click()
  await field(page, 'Pinned value').fill('pinned')
  await expectTexts(page.locator('.dwf-node .dw-badge')).toEqual(['Pinned', 'Stale', 'Stale', 'Stale'])
  await node(page, 'b').click()
  await button(page, 'Run this node').click()
  await expectText(node(page, 'b')).toContain('<b pinned>')
  expect(flows.prompts()).toEqual(['a', 'hang', 'b <a>', 'b pinned'])
})

it("puts an agent's draft on the canvas with its command off, and runs flows from chat with the session's permission", async () => {
  const nodes = {
    input: INPUT,
    say: 'Say {{ input.text }}',
    mark: { type: 'command', command: 'touch marked' },
    out: OUTPUT,
  }
  const draft = flowOf(nodes, 'input>say say>out input>mark', { name: 'Drafted' })
  const run = { name: 'works_flow_run', arguments: { id: 'Drafted', input: { text: 'tool' } } }
  const calls = [
    { name: 'works_flow_list', arguments: {} },
    { name: 'works_flow_draft', arguments: { flow: draft } },
    run,
    undefined,
    run,
  ]
  dsh.model.script = request =>
    request.tools.length === 0
      ? echo(request)
      : calls[request.step]
        ? { toolCalls: [calls[request.step]] }
        : `Over ${request.step}.`
  const results = () =>
    dsh.model.requests
      .findLast(({ tools }) => tools.length > 0)
      .turns.flatMap(({ role, text }) => (role === 'tool' ? text : []))
  const page = await browser.open(dsh, { viewport: { width: 1500, height: 1000 } })
  const chat = page.locator('[data-slot="conversation.view"]')
  await sendMessage(page, 'Make me a flow that says things')
  await expectText(chat).toContain('Over 3.')
  expect(results()).toEqual(
    [/map-agent \{items/, /Saved "Drafted"[^]*is off until/, /cannot run[^]*touch marked/].map(text =>
      expect.stringMatching(text),
    ),
  )

  await tab(page, 'Flow').click()
  await node(page, 'mark').click()
  await button(page, 'Authorise this command').click()
  await expect.poll(async () => (await flows.call('flow/get', { id: 'Drafted' })).authorised).toHaveLength(1)
  await sendMessage(page, '/flow drafted hello there')
  await expectRun(page).toContain('Completed')
  await expectText(node(page, 'out')).toContain('<Say hello there>')
  const cwd = join(dsh.folder, 'workspace')
  expect(existsSync(join(cwd, 'marked'))).toBe(true)

  await tab(page, 'Chat').click()
  await sendMessage(page, '/permission read-only')
  await expectText(chat).toContain('read-only')
  await sendMessage(page, 'Run it')
  await expectText(chat).toContain('Over 5.')
  expect(results().at(-1)).toMatch(/completed[^]*out: <Say tool>/)
  const { items } = await flows.call('flow.runs/list', { limit: 2 })
  expect(items).toMatchObject([
    { cwd, permission: 'read-only', unattended: true },
    { cwd, permission: 'workspace-write', unattended: false },
  ])
})

it('leads from a node to its session', async () => {
  await add('Session', { worker: { type: 'agent', preset: 'minimal', prompt: 'Work' } })
  dsh.model.script = () => 'The work is done.'
  const page = await openFlow('Session')
  await start(page)
  await expectRun(page).toContain('Completed')
  await node(page, 'worker').click()
  await tab(page, 'Result').click()
  await button(page, 'Open session').click()
  await expectText(page.locator('[data-slot="conversation.view"]')).toContain('The work is done.')
})
