import { definePlugin } from '@dsh-works/kit/plugin'
import { flowApi } from '../api.ts'

export default definePlugin({ name: 'flow', api: flowApi, load: () => import('./service.ts') })
