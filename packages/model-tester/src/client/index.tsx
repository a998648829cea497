/** The Model tester in the browser: a panel at the bottom of Settings → Models. */
import { definePlugin } from '@dsh-works/kit/client'
import { addModelsPanel } from '@dsh-works/kit/client/host/models-panel'
import { Panel } from './Panel.tsx'
import css from './styles.css'

export const { inject, apply } = definePlugin({
  name: '@dsh-works/model-tester',
  css,
  watch: 'modelTester/watch',
  setup: plugin => addModelsPanel(plugin, { id: 'dsh-works-model-tester', order: 50, View: Panel }),
})
