/** Makes a flow from a template, with this host's models and a fresh sample project. */
import { execFile } from 'node:child_process'
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { FlowBundle, modelName } from '@dsh-works/core'
import { type Context, homePath, listCatalog } from '@dsh-works/kit/host'
import type { TemplateId } from '../api.ts'
import { TEMPLATES } from '../domain/templates.ts'
import { newId } from './flow-store.ts'

async function createSample(folder: string, files: Record<string, string>): Promise<string> {
  await mkdir(folder, { recursive: true })
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text)
  // Without git, the template's own command says so when it runs.
  await promisify(execFile)('git', ['init', '--quiet'], { cwd: folder }).catch(() => {})
  return folder
}

export async function instantiate(ctx: Context, id: TemplateId): Promise<{ bundle: FlowBundle; cwd?: string }> {
  const { flow, sample } = TEMPLATES[id]
  const { routes, defaultModel } = await listCatalog(ctx)
  const usable = routes.flatMap(route => (route.hasKey ? route.models.map(model => `${route.id}/${model.id}`) : []))
  const preferred = usable.filter(name => defaultModel && name === modelName(defaultModel))
  return {
    bundle: FlowBundle.parse({ schemaVersion: 1, ...flow([...new Set([...preferred, ...usable])]) }),
    cwd: sample && (await createSample(homePath(ctx, 'flow-samples', `${id}-${newId()}`), sample)),
  }
}
