/** Jev's API as hooks, with the topic that keeps each answer fresh. */
import { apiHooks } from '@dsh-works/kit/client'
import { useMutation, useQueryClient } from '@tanstack/react-query'
import type { JevApi, Settings, SettingsChanges } from '../api.ts'

export const { useAction, useApi, useCall, useQueryOf } = apiHooks<JevApi>({
  'jev.settings/get': () => 'settings',
  'jev.judge/keys': () => 'settings',
  'jev.ledger/list': () => 'ledger',
  'jev.ledger/totals': () => 'ledger',
  'jev.stages/get': () => 'stages',
  'jev.stages/steps': () => 'stages',
})

/** Saves one after another, each naming the revision that the one before left. */
export function useSave() {
  const call = useCall()
  const queries = useQueryClient()
  const { queryKey } = useQueryOf()('jev.settings/get', {})
  return useMutation({
    scope: { id: 'settings' },
    mutationFn: (changes: SettingsChanges) =>
      call('jev.settings/update', { ...changes, revision: queries.getQueryData<Settings>(queryKey)!.revision }),
    async onSuccess(settings) {
      // An answer that set out before this change would bring the old revision back.
      await queries.cancelQueries({ queryKey })
      queries.setQueryData(queryKey, settings)
    },
  })
}
