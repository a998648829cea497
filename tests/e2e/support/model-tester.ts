/** The Model tester's API and panel, as the end-to-end tests use them. */
import { parseModelName } from '@dsh-works/core'
import type { ModelTesterApi } from '@dsh-works/model-tester/api'
import type { Page } from 'playwright-core'
import { button } from './browser.ts'
import type { Dsh } from './host.ts'

/** One model for each wire: DSH's own adapter, and both protocols of its multi-provider one. */
export const WIRES = ['deepseek-official/deepseek-v4-flash', 'gateway/alpha', 'messages/alpha']

export const words = (count: number) => 'word '.repeat(count)

export function testerOf(dsh: Dsh) {
  const call = dsh.client<ModelTesterApi>()
  const start = (names: string[], settings = {}) =>
    call('modelTester/start', { models: names.map(parseModelName), ...settings })

  async function finished({ id }) {
    for (let cursor; ;) {
      ;({ cursor } = await call('modelTester/watch', { cursor }))
      const run = await call('modelTester/run', { id })
      if (run.pending === 0) return run.results
    }
  }

  return {
    call,
    start,
    finished,
    test: async (names: string[], settings = {}) => finished(await start(names, settings)),
  }
}

/** Adds a provider as a person does in Settings → Models. It shares the key of `gateway`. */
export const addProvider = (dsh: Dsh, id: string, models: string[], settings = {}) =>
  dsh.callHost('settings.update', {
    ns: 'llm-pi-ai',
    patch: {
      providers: {
        [id]: {
          api: 'openai-completions',
          baseURL: dsh.model.url,
          apiKeyEnv: 'GATEWAY_API_KEY',
          models: models.map(model => ({ id: model })),
          ...settings,
        },
      },
    },
  })

export async function openTester(page: Page, { settings = 'Settings', models = 'Models' } = {}) {
  await button(page, settings).click()
  await button(page.getByRole('dialog'), models).click()
  return page.locator('[data-plugin-view="@dsh-works/model-tester"]')
}
