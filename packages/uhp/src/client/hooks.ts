/** The plugin's API as hooks, with the topic that keeps each answer fresh. */
import { apiHooks } from '@dsh-works/kit/client'
import type { UhpApi } from '../api.ts'

export const { useAction, useApi, useQueryOf } = apiHooks<UhpApi>({
  'uhp.listener/get': () => 'listener',
  'uhp.tokens/list': () => 'tokens',
  'uhp.harnesses/list': () => 'harnesses',
  'uhp.tasks/list': () => 'tasks',
})
