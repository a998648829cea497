import { definePlugin } from '@dsh-works/kit/plugin'
import { jevApi } from '../api.ts'

export default definePlugin({ name: 'jev', api: jevApi, eager: true, load: () => import('./service.ts') })
