import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { UhpApi } from '@dsh-works/uhp/api'
import type { Page } from 'playwright-core'
import { expect, it, onTestFinished } from 'vitest'
import { button, expectText, startBrowser, tab } from '../support/browser.ts'
import { startDsh } from '../support/host.ts'
import { describeInstalledAlone } from '../support/plugin-check.ts'
import { bash, followPlays, HANG, play, resultsOf, tool, uhpClient } from '../support/uhp.ts'

async function openSettings(page: Page) {
  await button(page, 'Settings').click()
  await button(page.getByRole('dialog'), 'UHP server').click()
  return page.locator('[data-plugin-view]')
}

describeInstalledAlone('uhp', {
  expectUi: async page =>
    expectText((await openSettings(page)).getByRole('region', { name: 'Listener' })).toContain('Off'),
  storeData: async dsh => void (await dsh.client<UhpApi>()('uhp.tokens/create', { name: 'kept' })),
  expectData: async dsh => expect(await dsh.client<UhpApi>()('uhp.tokens/list', {})).toMatchObject([{ name: 'kept' }]),
})

it('takes a new user from a closed listener to a task that is open in Chat', async () => {
  const [dsh, browser] = await Promise.all([startDsh(['uhp'], followPlays), startBrowser()])
  onTestFinished(async () => void (await Promise.all([browser.close(), dsh.close()])))
  const page = await browser.open(dsh, { permissions: ['clipboard-read', 'clipboard-write'] })
  const view = await openSettings(page)
  const dialog = view.locator('dialog')
  const copied = () => page.evaluate(() => navigator.clipboard.readText())

  await view.getByLabel('Address').fill('0.0.0.0')
  await view.getByLabel('Port').fill('0')
  await button(view, 'Turn on').click()
  await expectText(view.getByRole('alert')).toContain('needs TLS')
  await view.getByLabel('Address').fill('127.0.0.1')
  await view.getByLabel('Address').press('Enter')
  const base = (await view.getByText(/^On at /).innerText()).slice('On at '.length)
  await button(view, 'Copy the example').click()
  await expect.poll(copied).toContain(`curl ${base}/responses`)

  await button(view, 'New token').click()
  await dialog.getByLabel('Client name').fill('ci')
  await page.keyboard.press('Enter')
  await button(dialog, 'Copy the token').click()
  await expect.poll(copied).toMatch(/^uhp_/)
  const api = uhpClient(() => base, await copied())
  await page.keyboard.press('Escape')
  await expectText(view).toMatch(/uhp_….{4} · never used/)
  expect(await view.innerText()).not.toContain(api.token)

  const [project, skill] = ['project', 'greeting'].map(name => join(dsh.folder, name))
  for (const folder of [project, skill]) mkdirSync(folder)
  writeFileSync(join(project, 'seed.txt'), 'seeded')
  writeFileSync(join(skill, 'SKILL.md'), 'Say ahoy.')
  writeFileSync(join(skill, 'code.bin'), Buffer.from([0, 255]))
  await tab(view, 'Harnesses').click()
  await button(view, 'Edit Default').click()
  await dialog.getByLabel('System prompt').fill('Be brief.')
  await dialog.getByLabel('Default model').selectOption('gateway/beta')
  await dialog.getByLabel('Disabled tools').fill('write, edit')
  await dialog.locator('input[type=file]').setInputFiles(skill)
  await dialog.getByText('With 1 other file.').waitFor()
  await dialog.getByLabel('Start workspaces from').fill('project')
  await button(dialog, 'Save').click()
  await expectText(dialog.getByRole('alert')).toContain('absolute path')
  await dialog.getByLabel('Start workspaces from').fill(project)
  await button(dialog, 'Save').click()
  await dialog.waitFor({ state: 'detached' })

  await tab(view, 'Tasks').click()
  await expectText(view).toContain('No tasks yet')
  const prompt = play(bash('cat seed.txt'), tool('skill', { name: 'greeting' }), 'Ahoy there.')
  const response = await api.run(prompt)
  expect(resultsOf(response)).toEqual([expect.stringContaining('seeded'), expect.stringContaining('Say ahoy.')])
  expect(dsh.model.requests[0]).toMatchObject({ model: 'beta', system: expect.stringContaining('Be brief.') })
  expect(dsh.model.requests[0].tools).not.toContain('edit')
  const { files } = await api.get(`/harnesses/${response.metadata.harness_id}/skills/greeting/files`)
  expect(files).toContainEqual({ path: 'code.bin', content_b64: 'AP8=' })
  const slow = play(HANG)
  const { id } = await api.run(slow, { background: true })
  await button(view, `Stop ${slow}`).click()
  expect((await api.ended(id)).status).toBe('cancelled')
  await expectText(view).toMatch(/Cancelled[^]*Completed/)

  await tab(view, 'Server').click()
  await button(view, 'Revoke ci').click()
  await button(dialog, 'Revoke').click()
  await expectText(view).toContain('There is no token yet')
  expect(await api.refusal('GET', '/models')).toBe('401 invalid_credential')
  await button(view, 'Turn off').click()
  await view.getByText('Off', { exact: true }).waitFor()
  await expect(fetch(`${base}/uhp`)).rejects.toThrow('fetch failed')

  await tab(view, 'Tasks').click()
  await button(view, `Open ${prompt}`).click()
  await expectText(page.locator('[data-slot="conversation.view"]')).toContain('Ahoy there.')
  await view.waitFor({ state: 'detached' })
})
