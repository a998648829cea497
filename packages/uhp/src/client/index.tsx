/** UHP in the browser: one page in DSH's Settings. */
import { addSettingsPage, definePlugin } from '@dsh-works/kit/client'
import css from './styles.css'
import { UhpPage } from './UhpPage.tsx'

export const { inject, apply } = definePlugin({
  name: '@dsh-works/uhp',
  css,
  watch: 'uhp/watch',
  setup(plugin) {
    addSettingsPage(plugin, {
      id: 'dsh-works-uhp',
      order: 60,
      title: { en: 'UHP server', zh: 'UHP 服务' },
      View: UhpPage,
    })
  },
})
