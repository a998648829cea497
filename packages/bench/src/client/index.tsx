/** Bench in the browser: a page from the sidebar, and the same view beside Chat. */
import { addChatView, addPage, definePlugin, EmptyState } from '@dsh-works/kit/client'

const place = { id: 'dsh-works-bench', order: 20, title: { en: 'Bench', zh: '评测' } }
const View = () => <EmptyState icon="list" title="Bench" />

export const { inject, apply } = definePlugin({
  name: '@dsh-works/bench',
  css: '',
  watch: 'benchmark/watch',
  setup(plugin) {
    addPage(plugin, { ...place, icon: 'M3.5 13.5v-5M8 13.5v-11M12.5 13.5v-8', View })
    addChatView(plugin, { ...place, View })
  },
})
