/** The settings, the ledger and the stages in Chromium. */
import { afterAll, beforeAll, expect, it } from 'vitest'
import { button, expectText, expectTexts, openPage, sendMessage, startBrowser, tab } from '../support/browser.ts'
import { respond } from '../support/jev-judge.ts'
import { bash, idleStep, inTurn, startJev } from '../support/jev.ts'

let jev
let browser
beforeAll(async () => {
  ;[jev, browser] = await Promise.all([startJev(), startBrowser()])
})
afterAll(() => Promise.all([browser.close(), jev.close()]))

const settings = () => jev.call('jev.settings/get', {})

it('sets up a judge and features in Settings', async () => {
  await jev.use(undefined, 'off', { judge: { backEnd: 'none' } })
  const page = await browser.open(jev.dsh)
  await button(page, 'Settings').click()
  await button(page.getByRole('dialog'), 'Jev').click()
  const view = page.locator('[data-plugin-view]')
  const mode = (feature, name) =>
    view.getByRole('radiogroup', { name: feature }).getByRole('radio', { name, exact: true })

  await view.getByLabel('Back end').selectOption('luna')
  await view.getByLabel('Endpoint').fill(jev.judge.url)
  await view.getByLabel('API key').fill('typed-key-0123456789')
  await button(view, 'Save and test').click()
  await expectText(view).toContain('gpt-6-luna answered in')
  expect(jev.judge.requests[0].headers.authorization).toBe('Bearer typed-key-0123456789')
  expect(await view.getByLabel('API key').inputValue()).toBe('')
  jev.judge.fault = respond(401, '{}')
  await button(view, 'Test connection').click()
  await expectText(view.getByRole('alert')).toContain('The key was not accepted')

  await mode('Drift reminders', 'Off').focus()
  await page.keyboard.press('ArrowRight')
  await page.keyboard.press('ArrowRight')
  await mode('File ranking', 'Observe').click()
  await button(view, 'Options of Drift reminders').click()
  const every = view.getByLabel('Steps between checks')
  await every.fill('0')
  await expectText(view).toContain('A whole number from 1 to 100')
  await every.fill('9')
  await every.press('Enter')
  await expect
    .poll(async () => (await settings()).features)
    .toMatchObject({ drift: { mode: 'on', everySteps: 9 }, files: { mode: 'observe' } })

  await view.getByLabel('Back end').selectOption('chat')
  await button(view, 'Save').click()
  await expect.poll(() => mode('Workspace approval', 'On').isDisabled()).toBe(true)
})

it('shows judgments as they come, with their details, and opens their session', async () => {
  const script = inTurn(bash('seq -f "Downloading part-%g" 2000'), '<b>Finished</b>')
  await jev.use('completion', 'on', {
    script,
    decide: ({ kind }) => (kind === 'choice' ? 'complete' : 0),
    features: { longLogs: { mode: 'on' } },
  })
  const page = await browser.open(jev.dsh)
  const view = await openPage(page, 'Jev')
  await expectText(view).toContain('No judgments yet')

  await (await jev.open()).run('Fetch the parts')
  const rows = view.getByRole('listitem')
  await expectTexts(rows).toEqual([
    expect.stringMatching(/^Completion checks .* No action The record shows the work as done .* 320 –$/),
    expect.stringMatching(/^Long-log admission .* Acted Fold 1,999 of 2,000 lines seq .* 320 4\d\.\d KB$/),
  ])
  await expectText(view.locator('.dwj-totals')).toMatch(/Judgments\s+2\s+1 acted[^]*Judge tokens\s+640/)
  await view.getByLabel('Outcome').selectOption('left')
  await expectTexts(rows).toHaveLength(1)
  await rows.getByRole('button').press('Enter')
  await expectText(page.getByRole('dialog')).toContain('complete (0.95)')
  await button(page.getByRole('dialog'), 'Open session').click()
  await expectText(page.locator('[data-slot="conversation.view"]')).toContain('Finished')

  await button(await openPage(page, 'Jev'), 'Clear').click()
  await button(page.getByRole('dialog'), 'Clear').click()
  await expectText(view).toContain('No judgments yet')
})

it('shows the stages beside Chat, each with its steps, in Chinese too', async () => {
  const decide = ({ text }) =>
    /step 1\.[12]\b/.test(text) ? 'planning' : text.includes('1.3') ? 'validation' : 'delivery'
  await jev.use('stages', 'off', {
    decide,
    script: inTurn(idleStep(1), idleStep(2), bash('echo all-green'), '<b>Finished</b>'),
  })
  const page = await browser.open(jev.dsh, { locale: 'zh-CN' })
  await button(page, /^新(?:建)?会话$/)
    .last()
    .click()
  await sendMessage(page, '检查一下')
  await expectText(page.locator('[data-slot="conversation.view"]')).toContain('Finished')
  await tab(page, '阶段').click()
  const view = page.locator('[data-plugin-view]')
  await button(view, '开启').click()
  await button(view, '分析 4 个步骤').click()

  const stages = view.getByRole('list', { name: '阶段' }).getByRole('button')
  await expectTexts(stages.locator('strong')).toEqual(['规划', '验证', '交付'])
  await expectTexts(view.getByRole('article')).toHaveLength(2)
  await stages.first().press('ArrowDown')
  await view.getByText('bash', { exact: true }).click()
  await expectText(view.getByRole('list', { name: '步骤' })).toContain('all-green')
  await stages.last().click()
  await expectTexts(view.getByRole('article')).toEqual(['第 4 步 · 第 1 轮 <b>Finished</b>'])
})
