/** Flow in the browser: a page from the sidebar, and the same view beside Chat. */
import type { Client } from '@dsh-works/kit'
import { addChatView, addPage, definePlugin } from '@dsh-works/kit/client'
import xyflow from '@xyflow/react/base.css'
import type { FlowApi } from '../api.ts'
import { FlowView } from './FlowView.tsx'
import canvas from './styles/canvas.css'
import frame from './styles/frame.css'
import panels from './styles/panels.css'
import { TITLE } from './text/common.ts'

const place = { id: 'dsh-works-flow', order: 10, title: TITLE, View: FlowView }

export const { inject, apply } = definePlugin({
  name: '@dsh-works/flow',
  css: xyflow + frame + canvas + panels,
  watch: 'flow/watch',
  setup(plugin) {
    const call = plugin.call as Client<FlowApi>
    const count = async (signal: AbortSignal) => (await call('flow.runs/waiting', {}, signal)).count
    addPage(plugin, {
      ...place,
      count,
      icon: 'M1.75 6h4v4h-4zM10.25 1.75h4v4h-4zM10.25 10.25h4v4h-4zM5.75 8H8M10.25 3.75H8v8.5h2.25',
    })
    addChatView(plugin, place)
  },
})
