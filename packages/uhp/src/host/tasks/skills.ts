/** Writes a harness's skills where the agent can read them but not change them, and describes them to DSH. */
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { SkillRegistration } from '@deepseek-ai/dsh-skill'
import { type Skill, type SkillFile, skillKey } from '../../domain/harness.ts'
import { MANIFEST } from '../../domain/limits.ts'
import { readManifest } from '../../domain/skill-manifest.ts'

const bytesOf = ({ content, content_b64 }: SkillFile): Buffer =>
  content === undefined ? Buffer.from(content_b64!, 'base64') : Buffer.from(content)

async function install(folder: string, { name: given, enabled, files }: Skill): Promise<SkillRegistration> {
  const name = skillKey(given)
  // The agent's own entry hides the host's skill of the same name.
  if (!enabled) {
    const invocation = { modelInvocable: false, userInvocable: false }
    return { name, source: 'runtime', description: 'Switched off.', content: '', invocation }
  }
  const path = join(folder, name)
  for (const file of files) {
    const bytes = bytesOf(file)
    await mkdir(dirname(join(path, file.path)), { recursive: true })
    // The protocol carries no file modes.
    await writeFile(join(path, file.path), bytes, { mode: bytes.toString('latin1', 0, 2) === '#!' ? 0o755 : 0o644 })
  }
  const manifest = readManifest(given, bytesOf(files.find(file => file.path === MANIFEST)!))
  return { name, source: 'runtime', ...manifest, resourceBase: { kind: 'directory', path } }
}

export async function installSkills(folder: string, skills: readonly Skill[]): Promise<SkillRegistration[]> {
  await rm(folder, { recursive: true, force: true })
  return Promise.all(skills.map(skill => install(folder, skill)))
}
