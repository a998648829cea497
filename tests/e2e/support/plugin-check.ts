/** What every plugin must do when its tarball is the only one in a fresh home. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { PROFILE, runDsh } from '@dsh-works/launcher'
import type { Page } from 'playwright-core'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { type Browser, button, expectText, sendMessage, startBrowser } from './browser.ts'
import { type Dsh, startDsh, tarballOf } from './host.ts'

interface PluginCheck {
  /** Opens the plugin's UI and asserts that it is there. */
  expectUi(page: Page): Promise<void>
  /** Stores something through the plugin's API. */
  storeData(dsh: Dsh): Promise<void>
  /** Asserts that what `storeData` stored is there. */
  expectData(dsh: Dsh): Promise<void>
}

const GREETING = 'Chat still answers.'

/** `plugin` is the package's folder name. */
export function describeInstalledAlone(plugin: string, check: PluginCheck): void {
  const name = `@dsh-works/${plugin}`

  describe(`${name}, installed alone`, () => {
    let dsh: Dsh
    let browser: Browser
    beforeAll(async () => {
      // `startDsh` installs through `dsh plugin --profile web add`.
      ;[dsh, browser] = await Promise.all([startDsh([plugin], () => GREETING), startBrowser()])
    })
    afterAll(() => Promise.all([browser.close(), dsh.close()]))

    const manage = (...args: string[]) => runDsh(dsh.boot, ['plugin', '--profile', PROFILE, ...args])

    async function configuredRows(): Promise<string[]> {
      const config = await runDsh(dsh.boot, ['--profile', PROFILE, '--dump-config'])
      return config.match(/(?<=^\s*(?:- )?name: ['"]?)@dsh-works\/[\w/-]+/gm) ?? []
    }

    it('is one row of the configuration', async () => {
      expect(await configuredRows()).toEqual([name])
    })

    it('shows its UI, and leaves Chat and Settings working', async () => {
      const page = await browser.open(dsh)
      await check.expectUi(page)
      await page.keyboard.press('Escape')

      await button(page, /^New session$/i)
        .last()
        .click()
      await sendMessage(page, 'Are you there?')
      await expectText(page.locator('[data-slot="conversation.view"]')).toContain(GREETING)

      await button(page, 'Settings').click()
      await button(page.getByRole('dialog'), 'Models').click()
      await expectText(page.locator('[data-slot="settings.section"]')).toContain('DeepSeek')
    })

    it('loses its row when it is removed, and finds its data when it is added again', async () => {
      await check.storeData(dsh)
      await dsh.stop()
      const store = () => readFileSync(storeOf(dsh, plugin))
      const before = store()
      await manage('remove', name)
      expect(await configuredRows()).toEqual([])
      expect(store().equals(before)).toBe(true)

      await manage('add', tarballOf(plugin))
      await dsh.start()
      await check.expectData(dsh)
    })
  })
}

export const storeOf = (dsh: Dsh, plugin: string) => join(dsh.home, 'profiles', PROFILE, 'works', `${plugin}.sqlite`)
