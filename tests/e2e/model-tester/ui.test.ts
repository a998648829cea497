/** The panel in Chromium. */
import { readFileSync } from 'node:fs'
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest'
import { button, expectText, expectTexts, startBrowser, tab } from '../support/browser.ts'
import { startDsh } from '../support/host.ts'
import { addProvider, openTester, words } from '../support/model-tester.ts'

const script = ({ model }) =>
  ({
    alpha: { text: words(40), tokensPerSecond: 25 },
    beta: { error: { status: 402, message: '<img src=x> Insufficient Balance' } },
    judge: { reasoning: words(150), text: words(150), tokensPerSecond: 200 },
  })[model] ?? 'Hello.'

let dsh, browser
beforeAll(async () => void ([dsh, browser] = await Promise.all([startDsh(['model-tester']), startBrowser()])))
afterAll(() => Promise.all([browser.close(), dsh.close()]))
beforeEach(() => {
  dsh.model.requests.length = 0
  dsh.model.script = script
})

const line = (panel, name) => panel.locator(`[data-model="${name}"]`)
const asked = () => dsh.model.requests.map(({ model }) => model).sort()

it('tests every model in one click, and shows, sorts, copies and exports the results', async () => {
  const page = await browser.open(dsh, {
    permissions: ['clipboard-read', 'clipboard-write'],
    viewport: { width: 1280, height: 1400 },
  })
  const panel = await openTester(page)
  await button(panel, 'Test all (8)').dblclick()
  await expectTexts(panel.locator('.mt-totals')).toEqual(['Available 6 Down 2'])
  expect(asked()).toHaveLength(8)
  await expectText(line(panel, 'gateway/judge')).toMatch(
    /Available\s+\d+\s+[\d.]+ m?s\s+[\d.]+ s\s+Retest\s+First answer token/,
  )
  await expectText(line(panel, 'gateway/beta')).toMatch(
    /Down[^]*balance or quota is used up.*HTTP 402\s+Top up[^]*<img src=x>/,
  )
  await expectText(line(panel, 'deepseek-official/deepseek-v4-pro')).toMatch(
    /—[^]*No speed: the reply arrived all at once/,
  )

  await panel.getByRole('searchbox').fill('gateway')
  await button(panel, 'Tokens/s').click()
  await expectTexts(panel.locator('.mt-name')).toEqual(['judge gateway', 'alpha gateway', 'beta gateway'])
  await button(panel, 'Tokens/s').click()
  await expectTexts(panel.locator('.mt-name')).toEqual(['alpha gateway', 'judge gateway', 'beta gateway'])

  await button(panel, 'Copy as Markdown').click()
  await expectText(panel.locator('.dw-toast')).toBe('Copied.')
  const copied = await page.evaluate(() => navigator.clipboard.readText())
  expect(copied.match(/^\| gateway\/\w+ \| \w+/gm)).toEqual([
    '| gateway/alpha | Available',
    '| gateway/judge | Available',
    '| gateway/beta | Down',
  ])
  await button(panel, 'Export').click()
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    panel.getByRole('menuitem', { name: 'Latest results (CSV)' }).click(),
  ])
  expect(readFileSync(await download.path(), 'utf8')).toMatch(/gateway,beta,quick,down,.*,402,/)

  dsh.model.script = () => 'Topped up.'
  await button(panel, 'Retest gateway/beta').press('Enter')
  await expectText(line(panel, 'gateway/beta')).toContain('Available')
  expect(await line(panel, 'gateway/beta').locator('.mt-spark circle').count()).toBe(2)
  await button(panel, 'History of gateway/beta').press('Enter')
  await expectText(panel.locator('dialog')).toMatch(/Topped up\.[^]*Available[^]*Down/)
  // Escape closes the history, and not Settings with it.
  await page.keyboard.press('Escape')
  await expect.poll(() => panel.locator('dialog').count()).toBe(0)
  expect(await panel.isVisible()).toBe(true)

  await button(page.getByRole('dialog'), 'General').click()
  await expect.poll(() => panel.count()).toBe(0)
})

it('tests a channel or a selection with a changed prompt, asks before many, and stops', async () => {
  dsh.model.script = () => 'Hello.'
  const page = await browser.open(dsh)
  const panel = await openTester(page)
  await tab(panel, 'Agent readiness').click()
  await button(panel, 'Test settings').click()
  await panel.getByLabel('Prompt').fill('My own prompt')
  await panel.getByLabel('Models at once').fill('0')
  expect(await button(panel, 'Save').isDisabled()).toBe(true)
  await panel.getByLabel('Models at once').fill('２')
  await button(panel, 'Save').click()
  await button(panel, 'Test this channel: gateway').click()
  await expectTexts(panel.locator('.mt-totals')).toEqual(['No tools 3'])
  expect(dsh.model.requests).toMatchObject(Array(3).fill({ prompt: 'My own prompt', tools: ['get_locker_code'] }))

  // The list follows a change of the settings by itself.
  await addProvider(
    dsh,
    'many',
    Array.from({ length: 300 }, (_, index) => `m${index}`),
  )
  dsh.model.requests.length = 0
  dsh.model.script = () => ({ text: 'Wait', end: 'hang' })
  await button(panel, 'Test all (308)').click()
  await expectText(panel.locator('dialog')).toContain('up to 616 real requests')
  await button(panel.locator('dialog'), 'Cancel').click()
  expect(await panel.locator('[data-model]').count()).toBeLessThan(50)

  await panel.getByRole('searchbox').fill('m29')
  await button(panel, 'Test shown (11)').waitFor()
  await panel.getByLabel('Select many/m299').check()
  await panel.getByRole('searchbox').fill('m1')
  await button(panel, 'Test selected (1)').waitFor()
  await panel.getByLabel('Select many/m1', { exact: true }).waitFor()
  await panel.getByLabel('Select every model shown').check()
  await button(panel, 'Test selected (112)').click()
  await button(panel.locator('dialog'), 'Test').click()
  await expect.poll(asked).toEqual(['m1', 'm10'])
  await expectText(panel).toContain('0 of 112 tested')
  await button(panel, 'Stop').click()
  await expect.poll(() => dsh.model.requests.map(({ state }) => state)).toEqual(['aborted', 'aborted'])
  await button(panel, 'Test selected (112)').waitFor()
})

it('says in Chinese what is hidden, and reveals it', async () => {
  await addProvider(dsh, 'keyless', ['lonely'], { apiKeyEnv: 'UNSET_API_KEY' })
  const page = await browser.open(dsh, { locale: 'zh-CN' })
  const panel = await openTester(page, { settings: '设置', models: '模型' })
  await expectText(panel.locator('.mt-hidden')).toMatch(/已隐藏：1 个未配置密钥的提供方、\d+ 个未添加的提供方/)
  await panel.getByRole('searchbox').fill('lonely')
  await expectText(panel).toContain('没有匹配的模型')
  await button(panel, '显示').click()
  await expectText(panel.locator('.mt-unlisted')).toMatch(/未添加.*anthropic/i)
  await button(panel, '测试 keyless/lonely').click()
  await expectText(line(panel, 'keyless/lonely')).toMatch(/不可用[^]*未配置密钥.*MISSING_CREDENTIAL/)
})
