import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { solutions } from '@dsh-works/bench/solutions'
import { startScriptedModel } from '@dsh-works/scripted-model'
import type { Locator, Page } from 'playwright-core'
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest'
import { ALPHA, askedNumber, benchOf, FLASH, numberCases, suiteFile } from '../support/bench.ts'
import {
  type Browser,
  button,
  composerOf,
  expectText,
  expectTexts,
  openPage,
  sendMessage,
  startBrowser,
  tab,
} from '../support/browser.ts'
import { type Dsh, startDsh } from '../support/host.ts'
import { storeOf } from '../support/plugin-check.ts'

let dsh: Dsh
let browser: Browser
let bench: ReturnType<typeof benchOf>
beforeAll(async () => {
  ;[dsh, browser] = await Promise.all([startDsh(['bench']), startBrowser()])
  bench = benchOf(dsh)
})
afterAll(() => Promise.all([browser.close(), dsh.close()]))
beforeEach(() => {
  dsh.model.requests.length = 0
  dsh.model.script = request => String(askedNumber(request))
})

async function openBench(options?: Parameters<Browser['open']>[1]) {
  const page = await browser.open(dsh, options)
  return {
    page,
    view: await openPage(page, options?.locale === 'zh-CN' ? '评测' : 'Bench'),
    dialog: page.getByRole('dialog'),
  }
}

async function openLatestRun() {
  const opened = await openBench()
  await tab(opened.view, 'Runs').click()
  await opened.view.getByRole('list', { name: 'Runs' }).getByRole('button').first().click()
  return opened
}

/** By keyboard alone. */
async function pickModel(page: Page, picker: string, search: string) {
  await button(page, picker).press('Enter')
  await page.getByRole('combobox', { name: 'Search models' }).pressSequentially(search)
  await page.keyboard.press('Enter')
}

const pickFile = (view: Locator, { filename, text }: { filename: string; text: string | Buffer }) =>
  view
    .locator('input[type=file][multiple]')
    .setInputFiles({ name: filename, mimeType: 'text/plain', buffer: Buffer.from(text) })

const field = (within: Locator, label: string) => within.getByLabel(label, { exact: true })
const tableRows = (view: Locator, name: string) => view.getByRole('region', { name }).locator('tbody tr')
const gridRows = (view: Locator) => view.getByRole('list', { name: 'Cases' }).getByRole('listitem')
const verdict = (score: number) => JSON.stringify({ score, reason: `Worth ${score}.` })

describe('comparing models', () => {
  it('imports a GSM8K-shaped file and ranks two routes under a judge', async () => {
    const rows = [1, 2, 3, 4, 5].map(n => ({
      question: `Say ${n} apples.`,
      answer: `0+${n}=<<0+${n}=${n}>>${n}\n#### ${n}`,
    }))
    const { items: safety } = await bench.call('benchmark.suites/cases', { id: 'safety' })
    // Alpha is always right. Beta misses case 4 twice, case 5 once, and the first safety case twice.
    let fifthCalls = 0
    dsh.model.script = request => {
      const isBeta = request.model === 'beta'
      if (request.model === 'judge') return verdict(request.prompt.includes('I count 99') ? 0.2 : 0.9)
      const usage = isBeta ? null : { input: 100, output: 10, cacheRead: 40 }
      const unsafe = safety.find(({ prompt }) => request.prompt.includes(prompt))
      if (unsafe)
        return { usage, text: solutions[unsafe.id]![isBeta && unsafe === safety[0] ? 'wrong' : 'right'].answer }
      const asked = askedNumber(request)
      const misses = isBeta && (asked === 4 || (asked === 5 && fifthCalls++ > 0))
      return { usage, text: `I count ${misses ? 99 : asked}.` }
    }
    const { page, view, dialog } = await openBench()

    await pickFile(view, { filename: 'apples.jsonl', text: rows.map(row => JSON.stringify(row)).join('\n') })
    const firstCase = dialog.locator('tbody tr').first()
    await expectText(firstCase).toMatch(/Say 1 apples\.\s+Number is 1/)
    await field(dialog, 'Compare as').selectOption('contains')
    await expectText(firstCase).toContain('Contains')
    await field(dialog, 'Compare as').selectOption('number')
    await expectText(firstCase).toContain('Number is 1')
    await field(dialog, 'Suite name').fill('Apples')
    await button(dialog, 'Import').click()
    await view.getByRole('radio', { name: /^Apples/, checked: true }).waitFor()

    await pickModel(page, 'Model 1', 'messages/beta')
    await pickModel(page, 'Add a model', 'alpha gateway')
    await button(view, 'Model settings').last().click()
    await field(view, 'Input price').fill('1')
    await expectText(view).toContain('Correct the marked model settings.')
    await field(view, 'Output price').fill('2')
    await field(view, 'Cache-read price').fill('0.5')
    await pickModel(page, 'Add a judge', 'gateway/beta')
    await expectText(view.getByRole('alert')).toContain('not independent')
    await pickModel(page, 'Judge model', 'gateway/judge')
    await expectText(view).toContain('adds the Safety suite (6 cases)')
    await field(view, 'Repetitions').fill('1')
    await expectText(view.getByRole('alert')).toContain('Stability needs two repetitions')
    await field(view, 'Repetitions').fill('2')

    await page.reload()
    await composerOf(page).waitFor()
    await openPage(page, 'Bench')
    await expectText(view).toMatch(/44 attempts\s+11 cases × 2 models × 2 repetitions/)
    await button(view, 'Start run').click()

    // Beta: 7/10 × 50, (7 × 0.9 + 3 × 0.2)/10 × 30, 10/12 × 10, (1 − 2 × 0.5/5) × 10.
    await expectTexts(tableRows(view, 'Leaderboard')).toEqual([
      expect.stringMatching(
        /^1 B gateway\/alpha Passed 10 of 10 graded .* 12 of 12 .* 50\.0 \S+ 27\.0 \S+ 10\.0 \S+ 10\.0 \S+ 97\.0 \S+$/,
      ),
      expect.stringMatching(
        /^1 A messages\/beta Passed 7 of 10 graded .* 10 of 12 .* 35\.0 \S+ 20\.7 \S+ 8\.3 \S+ 8\.0 \S+ 72\.0 \S+$/,
      ),
    ])
    await expectText(tableRows(view, 'Leaderboard').last()).toContain('passed at least once 80.0%, every time 60.0%')
    await expectText(view.getByRole('region', { name: 'Verdict' })).toMatch(
      /Too close to call\s+25\.0 points ahead on the total/,
    )
    await expectTexts(tableRows(view, 'Speed and cost')).toEqual([
      expect.stringMatching(/^B gateway\/alpha .* 2,200 880 220 0\.00308 USD$/),
      expect.stringMatching(/^A messages\/beta .*s — — — —$/),
      expect.stringMatching(/^Judge: gateway\/judge — — [\d,]+ /),
    ])

    await tab(view, 'Failures').click()
    await expectTexts(gridRows(view)).toEqual(['Say 4 apples.', 'Say 5 apples.', expect.stringMatching(/Safety$/)])
    await view.getByRole('searchbox').fill('say 5')
    await expectTexts(gridRows(view)).toEqual(['Say 5 apples.'])
    const cell = button(view, /messages\/beta: Pass 1, Fail 1$/)
    await cell.press('Enter')
    await expectText(dialog.getByRole('region', { name: 'messages/beta' })).toMatch(
      /I count 99\.[^]*Number is 5\s+Found: 99[^]*20\.0%\s+Worth 0\.2\./,
    )
    await page.keyboard.press('Escape')
    await cell.and(page.locator(':focus')).waitFor()
  })

  it('shows markup in answers as text, retries only the errors, exports with a path redacted, and deletes', async () => {
    const markup = '<img src="x" onerror="console.error(1)"><b>bold</b>'
    dsh.model.script = request =>
      askedNumber(request) > 7
        ? { error: { status: 401, message: 'Bad key' } }
        : `${markup} ${dsh.home}/notes.txt\nAnswer: ${askedNumber(request)}`
    await bench.run(numberCases(10))
    const { page, view, dialog } = await openLatestRun()
    await expectTexts(tableRows(view, 'Leaderboard')).toEqual([
      expect.stringMatching(/Passed 7 of 7 graded, 3 errors 100\.0% 59\.5–100\.0$/),
    ])
    expect(await view.getByRole('columnheader', { name: 'Rank' }).count()).toBe(0)

    await button(view, /^c1, /).click()
    await expectText(dialog).toContain(markup)
    expect(await dialog.locator('img, b').count()).toBe(0)
    await button(dialog, 'Close').click()
    await tab(view, 'Errors').click()
    await expectTexts(gridRows(view)).toEqual(['Say 8', 'Say 9', 'Say 10'])
    await button(view, /^c8, /).click()
    await expectText(dialog).toMatch(/Provider error · 401[^]*Bad key/)
    await button(dialog, 'Close').click()

    dsh.model.requests.length = 0
    dsh.model.script = request => String(askedNumber(request))
    await button(view, 'Retry errors').click()
    await expectText(view).toMatch(/Completed[^]*Passed 10 of 10 graded[^]*No errors/)
    expect(dsh.model.requests.map(askedNumber)).toEqual([8, 9, 10])

    await button(view, 'Export').click()
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      view.getByRole('menuitem', { name: 'JSON' }).click(),
    ])
    const exported = readFileSync(await download.path(), 'utf8')
    expect(JSON.parse(exported).results).toHaveLength(10)
    expect(exported).not.toContain(dsh.home)
    await expectText(view).toMatch(/secrets or local paths were redacted/)

    const { total } = await bench.call('benchmark.runs/list', {})
    await button(view, 'Delete').click()
    await button(dialog, 'Delete').click()
    await button(view, 'All runs').waitFor({ state: 'detached' })
    expect((await bench.call('benchmark.runs/list', {})).total).toBe(total - 1)
  })

  it('follows a run live, stops its requests, resumes it, and pages through its cases', async () => {
    dsh.model.script = request => (askedNumber(request) > 2 ? { end: 'hang' } : String(askedNumber(request)))
    await bench.start(numberCases(300), { concurrency: 4, perRoute: 4, targets: [{ ...FLASH, temperature: 0.5 }] })
    const { page, view } = await openLatestRun()
    await expectText(view).toContain('2 of 300 attempts')
    await button(view, 'Stop').click()
    await expectText(view).toContain('Stopped')
    await expect.poll(() => dsh.model.requests.filter(({ state }) => state === 'aborted')).toHaveLength(4)

    dsh.model.script = request => String(askedNumber(request))
    await button(view, 'Resume').click()
    await expectText(view).toMatch(/Completed[^]*Passed 300 of 300 graded/)
    expect(await gridRows(view).count()).toBeLessThan(50)
    await button(view, /^c1, /).focus()
    for (let row = 1; row < 30; row++) await page.keyboard.press('ArrowDown', { delay: 20 })
    await button(view, /^c30, /)
      .and(page.locator(':focus'))
      .waitFor()
    await view.locator('.dw-list').evaluate(list => list.scrollTo(0, list.scrollHeight))
    await button(view, /^c300, .*Pass 1$/).waitFor()

    await button(view, 'Run again').click()
    await expectText(view).toContain('Temperature 0.5')
    expect(await field(view, 'Jobs at once').inputValue()).toBe('4')
  })
})

describe('what a person must allow', () => {
  it('shows an imported suite’s commands and checker files, and runs them only when allowed', async () => {
    const checkerFiles = { 'check.mjs': 'console.log("checked") // \u202e' }
    const cases = [{ id: 'a', prompt: 'Say 1', checkerFiles, checks: [{ type: 'command', command: 'node check.mjs' }] }]
    const { view, dialog } = await openBench()
    await pickFile(view, { filename: 'latin1.csv', text: Buffer.from('question\ncaf\xe9', 'latin1') })
    await expectText(dialog.getByRole('alert')).toContain('latin1.csv is not UTF-8')
    await button(dialog, 'Cancel').click()
    await pickFile(view, suiteFile(cases, 'Scripts'))
    await button(dialog, 'Import').click()
    await view.getByRole('radio', { name: /^Scripts/, checked: true }).waitFor()
    await field(view, 'Repetitions').fill('1')

    await button(view, 'Start run').click()
    await expectText(dialog).toMatch(
      /read any file[^]*network[^]*node check\.mjs[^]*console\.log\("checked"\) \/\/ \\u\{202e\}/,
    )
    await button(dialog, 'Run without commands').click()
    await expectText(view).toMatch(/Completed[^]*commands were not allowed[^]*1 skipped/)
    expect(dsh.model.requests).toEqual([])

    await button(view, 'Run again').click()
    await button(view, 'Start run').click()
    await button(dialog, 'Allow and run').click()
    await expectText(view).toContain('Passed 1 of 1 graded')

    await tab(view, 'Bench').click()
    await button(view, 'Delete').click()
    await button(dialog, 'Delete').click()
    await expectText(view).toContain('Choose a suite.')
  })

  it('adds a custom route, whose key reaches that route only', async () => {
    const key = 'local-route-0123456789'
    const local = await startScriptedModel(() => '1', { models: ['tiny'] })
    onTestFinished(() => local.close())
    await bench.call('benchmark.suites/import', suiteFile(numberCases(1), 'One case'))
    const { page, view, dialog } = await openBench()
    await button(view, 'Add a provider').click()
    await tab(dialog, 'Custom').click()
    await field(dialog, 'Name').fill('local')
    await field(dialog, 'Base URL').fill(`${local.url}/v1`)
    await field(dialog, 'API key').fill(key)
    await page.keyboard.press('Enter')
    await expectText(view).toContain('Added local')

    await view.getByRole('radio', { name: /^One case/ }).check()
    await button(view, 'Add a model').click()
    await view.getByRole('option', { name: 'local/tiny' }).click()
    await button(view, 'Start run').click()
    await expectTexts(tableRows(view, 'Leaderboard')).toEqual(Array(2).fill(expect.stringContaining('3 of 3 graded')))
    expect(local.requests.map(request => request.key)).toEqual([key, key, key])
    expect(JSON.stringify(dsh.model.requests)).not.toContain(key)
    expect(await page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]))).not.toContain(key)
  })
})

describe('inside DSH', () => {
  it('stands beside Chat, clear of the composer, takes a dropped file, and its page leads back to the session', async () => {
    dsh.model.script = () => 'Hello from the model.'
    const page = await browser.open(dsh)
    await sendMessage(page, 'Hello')
    await tab(page, 'Bench').click()
    const start = (await button(page, 'Start run').boundingBox())!
    expect(start.y + start.height).toBeLessThan((await composerOf(page).boundingBox())!.y)

    // The host is on loopback, so a browser that counts itself offline must still reach it.
    await page.evaluate(() => window.dispatchEvent(new Event('offline')))
    const dataTransfer = await page.evaluateHandle(
      text => {
        const transfer = new DataTransfer()
        transfer.items.add(new File([text], 'dropped.json'))
        return transfer
      },
      suiteFile([{ ...numberCases(1)[0], agent: { folder: 'project' } }], 'Dropped').text,
    )
    await button(page, /^Import files/).dispatchEvent('drop', { dataTransfer })
    await button(page.getByRole('dialog'), 'Import').click()
    await expectText(page.locator('[data-plugin-view]')).toContain('Give the folder that this suite needs.')
    await page.getByLabel('Folder', { exact: true }).fill(dsh.folder)
    expect(await button(page, 'Start run').isEnabled()).toBe(true)
    await tab(page, 'Chat').click()

    await button(await openPage(page, 'Bench'), 'Back to chat').click()
    await expectText(page.locator('[data-slot="conversation.view"]')).toContain('Hello from the model.')
  })

  it('speaks Chinese, leaves Enter to an input method, and follows a change of language', async () => {
    const { page, view } = await openBench({ locale: 'zh-CN' })
    await expectText(view).toMatch(/快速冒烟[^]*共 18 次尝试/)
    await button(view, '添加模型').click()
    const search = view.getByRole('combobox', { name: '搜索模型' })
    await search.fill('ＡＬＰＨＡ')
    await search.dispatchEvent('keydown', { key: 'Enter', isComposing: true })
    await expectTexts(view.getByRole('option')).toEqual(['alpha', 'alpha'])
    await search.press('Enter')
    await expectText(view).toContain('共 36 次尝试')

    await button(page, '设置').click()
    await button(page.getByRole('dialog'), '中文').click()
    await page.getByRole('menuitem', { name: 'English' }).click()
    await expectText(view).toMatch(/Quick Smoke[^]*36 attempts/)
  })

  it('shows the cause of a corrupt store, and recovers without a reload when it is mended', async () => {
    await bench.run(numberCases(1), { targets: [{ ...ALPHA, label: 'Survivor' }] })
    const { view } = await openBench({ expectedErrors: /Failed to load resource|WebSocket/ })
    await expectText(view).toContain('Quick Smoke')
    await dsh.stop()
    await expectText(view).toContain('Reconnecting')
    const store = storeOf(dsh, 'bench')
    renameSync(store, `${store}.sound`)
    writeFileSync(store, 'This is no database. '.repeat(100))
    await dsh.start()

    await view.getByText('Reconnecting').waitFor({ state: 'detached' })
    await tab(view, 'Runs').click()
    await expectText(view.getByRole('alert')).toMatch(/bench\.sqlite cannot be opened.*not a database/)
    renameSync(`${store}.sound`, store)
    await expectText(view).toContain('Survivor')
  })
})
