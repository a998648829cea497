/** Jev in the browser: a page with the ledger, a page in Settings, and the stages beside Chat. */
import { addChatView, addPage, addSettingsPage, definePlugin } from '@dsh-works/kit/client'
import { JevPage } from './JevPage.tsx'
import { SettingsView } from './settings/SettingsView.tsx'
import { StagesView } from './stages/StagesView.tsx'
import frame from './styles/frame.css'
import ledger from './styles/ledger.css'
import settings from './styles/settings.css'
import stages from './styles/stages.css'

const place = { id: 'dsh-works-jev', order: 50, title: { en: 'Jev', zh: 'Jev' } }
const SCALES = 'M8 2v12M5 14h6M3.5 4h9M3.5 4l-2 5a2.2 2.2 0 0 0 4 0zM12.5 4l-2 5a2.2 2.2 0 0 0 4 0z'

export const { inject, apply } = definePlugin({
  name: '@dsh-works/jev',
  css: frame + settings + ledger + stages,
  watch: 'jev/watch',
  setup(plugin) {
    addPage(plugin, { ...place, icon: SCALES, View: JevPage })
    addSettingsPage(plugin, { ...place, View: SettingsView })
    addChatView(plugin, { ...place, title: { en: 'Stages', zh: '阶段' }, View: StagesView })
  },
})
