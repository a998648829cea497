/** Agent presets by the names that DSH's own screens give them. The host sends its built-in ones in Chinese only. */
import type { Catalog } from '../../api/schemas.ts'
import { useLanguage } from '../text.ts'

const IN_ENGLISH = new Map([
  ['standard', 'Standard mode'],
  ['code', 'PTC mode'],
  ['minimal', 'Minimal mode'],
  ['cordis', 'Creator mode'],
])

export function usePresets({ presets }: Catalog): Catalog['presets'] {
  return useLanguage() === 'zh' ? presets : presets.map(({ id, name }) => ({ id, name: IN_ENGLISH.get(id) ?? name }))
}
