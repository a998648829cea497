/** The task board in the browser: a page from the sidebar, whose entry counts the cards that need a person. */
import type { Client } from '@dsh-works/kit'
import { addPage, definePlugin } from '@dsh-works/kit/client'
import type { TaskBoardApi } from '../api.ts'
import board from './styles/board.css'
import card from './styles/card.css'
import form from './styles/form.css'
import review from './styles/review.css'
import { TaskBoard } from './TaskBoard.tsx'
import { TITLE } from './text/common.ts'

export const { inject, apply } = definePlugin({
  name: '@dsh-works/task-board',
  css: board + card + form + review,
  watch: 'taskBoard/watch',
  setup(plugin) {
    const call = plugin.call as Client<TaskBoardApi>
    addPage(plugin, {
      id: 'dsh-works-task-board',
      order: 30,
      title: TITLE,
      icon: 'M2 2.5h12v11H2zM5 5.25v5.5M8 5.25v2.5M11 5.25v4',
      View: TaskBoard,
      count: async signal => (await call('taskBoard/summary', {}, signal)).attention,
    })
  },
})
