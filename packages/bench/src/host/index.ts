import { definePlugin } from '@dsh-works/kit/plugin'
import { benchApi } from '../api.ts'

export default definePlugin({ name: 'bench', api: benchApi, load: () => import('./service.ts') })
