/** What sets apart a host that one command boots for itself, perhaps beside a running one. */
import { copyFileSync, existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'

/** Rows of the pinned DSH that serve the browser alone. Its other `ui-*` rows add settings or prompt text. */
const BROWSER_ROWS = `modules client-runtime cordis-client-runner ui-layout ui-renderer ui-sidebar ui-settings
  ui-settings-models ui-settings-plugin-inventory ui-settings-plugins ui-brand-official ui-attachment ui-tool ui-cordis
  ui-workflow-run ui-workspace ui-input-trigger ui-commands ui-skill ui-subagent ui-reference ui-jobs ui-goal ui-plan
  ui-message-feedback ui-model-selection ui-permission ui-agent-preset ui-user-questions ui-trajectory`.split(/\s+/)

export const withoutBrowser = (): object[] => BROWSER_ROWS.map(id => ({ id, disabled: true }))

/** DSH rewrites each of its JSON stores whole, from memory, which would undo what the other host wrote meanwhile. */
export function privateStorage(home: string, root: string): object {
  const workspaces = join(home, 'storages', 'workspace.json')
  mkdirSync(root, { recursive: true })
  if (existsSync(workspaces)) copyFileSync(workspaces, join(root, 'workspace.json'))
  return { id: 'storage-json', config: { root } }
}
