import { definePlugin } from '@dsh-works/kit/plugin'
import { modelTesterApi } from '../api.ts'

export default definePlugin({ name: 'model-tester', api: modelTesterApi, load: () => import('./service.ts') })
