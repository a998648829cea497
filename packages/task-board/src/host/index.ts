import { definePlugin } from '@dsh-works/kit/plugin'
import { taskBoardApi } from '../api.ts'

export default definePlugin({ name: 'task-board', api: taskBoardApi, load: () => import('./service.ts') })
