/** Bench in the browser: a page from the sidebar, and the same view beside Chat. */
import { addChatView, addPage, definePlugin } from '@dsh-works/kit/client'
import { BenchView } from './BenchView.tsx'
import editor from './styles/editor.css'
import frame from './styles/frame.css'
import results from './styles/results.css'
import run from './styles/run.css'
import setup from './styles/setup.css'
import verdict from './styles/verdict.css'
import { TITLE } from './text/common.ts'

const place = { id: 'dsh-works-bench', order: 20, title: TITLE, View: BenchView }

export const { inject, apply } = definePlugin({
  name: '@dsh-works/bench',
  css: frame + editor + setup + run + verdict + results,
  watch: 'benchmark/watch',
  setup(plugin) {
    addPage(plugin, { ...place, icon: 'M1.75 14.25h12.5M2.75 14V8.25h3.5M6.25 14V2.25h3.5V14M9.75 5.75h3.5V14' })
    addChatView(plugin, place)
  },
})
