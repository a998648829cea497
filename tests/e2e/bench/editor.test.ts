import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Locator } from 'playwright-core'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { benchOf, numberCases, suiteFile } from '../support/bench.ts'
import {
  type Browser,
  button,
  composerOf,
  expectText,
  expectTexts,
  openPage,
  startBrowser,
} from '../support/browser.ts'
import { type Dsh, startDsh } from '../support/host.ts'

let dsh: Dsh
let browser: Browser
let bench: ReturnType<typeof benchOf>
beforeAll(async () => {
  ;[dsh, browser] = await Promise.all([startDsh(['bench']), startBrowser()])
  bench = benchOf(dsh)
})
afterAll(() => Promise.all([browser.close(), dsh.close()]))

const field = (within: Locator, label: string) => within.getByLabel(label, { exact: true })
const newest = async () => (await bench.call('benchmark.suites/list', {})).find(({ builtIn }) => !builtIn)!
const upload = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) })

async function openBench() {
  const page = await browser.open(dsh)
  return { page, view: await openPage(page, 'Bench'), dialog: page.getByRole('dialog') }
}

async function save(dialog: Locator, verb = 'Save case') {
  await button(dialog, verb).click()
  await expectText(dialog.locator('.dwb-case-pane > footer > output')).toBe('Saved')
}

it('writes a suite, tries its checks, keeps what is typed over a reload, and runs it', async () => {
  const { page, view, dialog } = await openBench()
  await button(view, 'New suite').click()
  await field(dialog, 'Suite name').fill('Capitals')
  await button(dialog, 'Save name').click()
  await button(dialog, 'Add a case').click()
  await field(dialog, 'Prompt').fill('Capital of France?')
  await field(dialog, 'Type').selectOption('Regular expression')
  await field(dialog, 'Pattern').fill('(Paris')
  await button(dialog, 'Save case').click()
  await expectText(dialog.getByRole('alert')).toMatch(/checks\[0\]: Invalid regular expression/)
  await field(dialog, 'Pattern').fill('Paris')
  await field(dialog, 'Sample answer').fill('Lyon')
  await expectText(dialog.locator('.dwb-item-head output')).toBe('Fail')
  await field(dialog, 'Sample answer').fill('Paris')
  await expectText(dialog.locator('.dwb-item-head output')).toMatch(/Pass$/)

  await page.reload()
  await composerOf(page).waitFor()
  await openPage(page, 'Bench')
  expect(await field(dialog, 'Pattern').inputValue()).toBe('Paris')
  await save(dialog)
  await button(dialog, /^1\s*What is/).click()
  await button(dialog, 'Delete').click()
  await button(dialog, 'Delete this case').click()
  await expectTexts(dialog.getByRole('list', { name: 'Cases' }).getByRole('button')).toEqual(['2 Capital of France?'])

  dsh.model.script = () => 'Paris.'
  const run = await bench.run((await newest()).id)
  expect(run).toMatchObject({ suite: { name: 'Capitals' }, results: [{ caseId: '2', outcome: 'pass' }] })
  expect(dsh.model.requests.at(-1)!.prompt).toBe('Capital of France?')
})

it('finds a case among 10,000, and never saves over what another editor saved', async () => {
  const file = suiteFile(numberCases(10_000), 'Large')
  const { id } = (await bench.call('benchmark.suites/import', file)).suite
  const { view, dialog } = await openBench()
  await view.getByRole('radio', { name: /^Large/ }).check()
  await button(view, 'Edit').click()
  await dialog.getByRole('searchbox').fill('say 9876')
  await button(dialog, /^c9876/).click()
  await expect.poll(() => field(dialog, 'Id').inputValue()).toBe('c9876')
  await field(dialog, 'Prompt').fill('Mine')

  const stored = () => bench.call('benchmark.suites/case', { id, caseId: 'c9876' })
  const before = (await stored())!
  const theirs = {
    id,
    case: { ...before.case, prompt: 'Theirs' },
    replaces: { caseId: 'c9876', revision: before.revision },
  }
  await bench.call('benchmark.suites/saveCase', theirs)
  await expect(bench.call('benchmark.suites/saveCase', theirs)).rejects.toMatchObject({ code: 'conflict' })
  await expectText(dialog.getByRole('alert')).toMatch(/changed elsewhere/)
  expect(await field(dialog, 'Prompt').inputValue()).toBe('Mine')
  await save(dialog, 'Save mine anyway')

  // The file, imported again, leaves the edited suite as it is.
  expect((await bench.call('benchmark.suites/import', file)).suite.id).not.toBe(id)
  expect((await stored())!.case.prompt).toBe('Mine')
})

it('gives a copy of a built-in suite no right to run commands', async () => {
  const { view, dialog } = await openBench()
  await view.getByRole('radio', { name: /^Coding/ }).check()
  await button(view, 'Make a copy').click()
  await field(dialog, 'Title').fill('Changed')
  await save(dialog)
  const { results } = await bench.run((await newest()).id)
  expect(new Set(results.map(({ skipped }) => skipped))).toEqual(new Set(['commands-not-authorised']))
  await expect(
    bench.call('benchmark.suites/saveCase', { id: 'coding', case: { id: 'a', prompt: 'A' } }),
  ).rejects.toThrow(/built-in/)
})

it('asks for the files that a config names, and takes them singly or as a folder', async () => {
  const config =
    'description: Pirate\nprompts: [file://prompts.txt]\ntests: [{ vars: { text: file://docs/*.md }, assert: [{ type: cost }, { type: is-json }] }]'
  const folder = join(dsh.folder, 'evals')
  mkdirSync(join(folder, 'docs'), { recursive: true })
  writeFileSync(join(folder, 'docs/a.md'), 'Ahoy')
  const { view, dialog } = await openBench()
  await view.locator('input[multiple]').setInputFiles(upload('promptfooconfig.yaml', config))
  await expectTexts(dialog.locator('.dwb-missing li')).toEqual(['prompts.txt', 'docs/*.md'])
  await dialog.locator('input[multiple]').setInputFiles(upload('prompts.txt', 'Repeat {{text}}'))
  await expectTexts(dialog.locator('.dwb-missing li')).toEqual(['docs/*.md'])
  await dialog.locator('input[webkitdirectory]').setInputFiles(join(folder, 'docs'))
  await expectText(dialog).toMatch(/"cost" cannot be carried over[^]*Repeat Ahoy[^]*Not imported/)
  await button(dialog, 'Cancel').click()

  writeFileSync(join(folder, 'promptfooconfig.yaml'), config)
  writeFileSync(join(folder, 'prompts.txt'), 'Shout {{text}}')
  await view.locator('input[webkitdirectory]').setInputFiles(folder)
  await dialog.getByRole('checkbox', { name: /remaining checks/ }).check()
  await button(dialog, 'Import').click()
  await expectText(view).toMatch(/Pirate[^]*Imported without these checks: cost/)
  expect((await bench.call('benchmark.suites/cases', { id: (await newest()).id })).items).toEqual([
    { id: '1', prompt: 'Shout Ahoy', checks: [{ type: 'json', scope: 'whole' }] },
  ])
})

it('lets the mapping settle what a file leaves open', async () => {
  const { view, dialog } = await openBench()
  await view.locator('input[multiple]').setInputFiles(upload('quiz.csv', 'question,A,B,C,answer\nWhich?,p,q,r,1'))
  await expectText(dialog.getByRole('alert')).toMatch(/counted from 0 or/)
  await field(dialog, 'Answers are given as').selectOption('Position from 1')
  await field(dialog, 'Prompt').selectOption('Write a template…')
  await field(dialog, 'Prompt template').fill('Quiz: {{ question }}')
  await expectText(dialog.getByRole('table')).toMatch(/Quiz: Which\?[^]*Choice is A \(p\)/)
})
