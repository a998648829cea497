/** The Model tester's API as hooks, with the topic that keeps each answer fresh. */
import { apiHooks } from '@dsh-works/kit/client'
import type { ModelTesterApi } from '../api.ts'

export const { useAction, useApi, useCall, useQueryOf } = apiHooks<ModelTesterApi>({
  'modelTester/models': () => 'models',
  'modelTester/settings': () => 'settings',
  'modelTester/progress': () => 'results',
  'modelTester/rows': () => 'results',
  'modelTester/history': () => 'results',
})
