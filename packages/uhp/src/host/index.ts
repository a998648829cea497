import { definePlugin } from '@dsh-works/kit/plugin'
import { uhpApi } from '../api.ts'

export default definePlugin({ name: 'uhp', api: uhpApi, load: () => import('./service.ts') })
