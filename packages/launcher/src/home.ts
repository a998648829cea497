/** The launcher's own DSH home. The pinned DSH rewires any home it runs in, so it must never enter a newer one's. */
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { WorksError } from '@dsh-works/core'

/** Holds the launcher's own files, and by being there marks the home as the launcher's. */
export const launcherFile = (home: string, name = ''): string => join(home, '.launcher', name)

export function claimHome(env: NodeJS.ProcessEnv = process.env): string {
  const home = resolve(env.DSH_HOME?.replace(/^~(?=$|[\\/])/, homedir()) || join(homedir(), '.dsh-works'))
  if (existsSync(launcherFile(home))) return home
  if (existsSync(home) && readdirSync(home).length > 0) {
    throw new WorksError(
      'invalid',
      `${home} belongs to another DSH, and this one would damage it. ` +
        'To use that DSH, start it yourself and pass its address as --url. Otherwise point DSH_HOME at an empty folder.',
    )
  }
  mkdirSync(launcherFile(home), { recursive: true, mode: 0o700 })
  writeFileSync(launcherFile(home, 'README'), 'This DSH home is managed by dsh-works.\n')
  return home
}
