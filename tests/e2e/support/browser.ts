/** Chromium on a running DSH. A console error, an uncaught exception or a request that leaves loopback fails the test. */
import { existsSync, mkdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { type BrowserContextOptions, chromium, type Locator, type Page } from 'playwright-core'
import { expect, onTestFinished } from 'vitest'
import type { Dsh } from './host.ts'

const QUIET_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
]
const WAIT_MS = 60_000
const isLocal = (url: string) => /^(?:data:|blob:|(?:http|ws):\/\/(?:127\.0\.0\.1|localhost)[:/])/.test(url)

export function chromiumPath(): string {
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap(folder => ['chromium', 'chromium-browser', 'google-chrome'].map(name => join(folder, name)))
  const path = process.env.CHROMIUM_PATH || onPath.find(candidate => existsSync(candidate))
  if (!path) throw new Error('The browser tests need Chromium: put it on PATH, or name it in CHROMIUM_PATH.')
  return path
}

/** DSH greets a new home with a notice, and keeps its composer read-only until there is a workspace. */
export async function skipFirstRun(dsh: Dsh): Promise<void> {
  const path = join(dsh.folder, 'workspace')
  mkdirSync(path, { recursive: true })
  await dsh.callHost('settings.update', { ns: 'ui-onboarding', patch: { welcomeNoticeVersion: '2026-08-13.1' } })
  await dsh.callHost('workspace.create', { path })
}

export const composerOf = (page: Page) => page.locator('textarea:not([readonly], [disabled], .dw-input)')

interface TabOptions extends BrowserContextOptions {
  /** Console errors that the test brings about on purpose. */
  expectedErrors?: RegExp
}

export async function startBrowser() {
  const browser = await chromium.launch({ executablePath: chromiumPath(), args: QUIET_FLAGS })

  /** Opens DSH with empty storage, until the end of the current test. */
  async function open(dsh: Dsh, { expectedErrors, ...options }: TabOptions = {}): Promise<Page> {
    await skipFirstRun(dsh)
    const context = await browser.newContext({ locale: 'en-US', viewport: { width: 1280, height: 900 }, ...options })
    const problems: string[] = []
    context.setDefaultTimeout(WAIT_MS)
    context.on('console', message => {
      if (message.type() === 'error' && !expectedErrors?.test(message.text())) problems.push(message.text())
    })
    context.on('weberror', error => problems.push(String(error.error().stack)))
    context.on('request', request => isLocal(request.url()) || problems.push(`Request to ${request.url()}`))
    onTestFinished(async () => {
      await context.close()
      expect(problems).toEqual([])
    })
    const page = await context.newPage()
    await page.goto(dsh.url)
    // DSH opens a session once it has loaded, which would close a page that was opened sooner.
    await composerOf(page).waitFor()
    return page
  }

  return { open, close: () => browser.close() }
}

export type Browser = Awaited<ReturnType<typeof startBrowser>>

export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole('button', { name, exact: true })
export const tab = (within: Page | Locator, name: string) => within.getByRole('tab', { name, exact: true })

/** Waits for the text of each match to meet an expectation. Runs of white space count as one space. */
export const expectTexts = (locator: Locator) =>
  expect.poll(async () => (await locator.allInnerTexts()).map(text => text.replace(/\s+/g, ' ').trim()), {
    timeout: WAIT_MS,
  })

export const expectText = (locator: Locator) => expect.poll(() => locator.innerText(), { timeout: WAIT_MS })

/** Opens a plugin's page from the sidebar, and gives its view. */
export async function openPage(page: Page, title: string): Promise<Locator> {
  await page.locator('[data-slot="sidebar"]').getByRole('button', { name: title, exact: true }).click()
  return page.locator('[data-plugin-view]')
}

export async function sendMessage(page: Page, text: string): Promise<void> {
  await composerOf(page).fill(text)
  await composerOf(page).press('Enter')
}
