/** Keeps the profile's plugins equal to a set of tarballs. */
import { createHash } from 'node:crypto'
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { type DshPlace, PROFILE, runDsh } from './dsh.ts'
import { launcherFile } from './home.ts'

const LOCK_WAIT_MS = 300_000

function profileManifest(home: string): string {
  const path = join(home, 'profiles', PROFILE, 'package.json')
  return existsSync(path) ? readFileSync(path, 'utf8') : ''
}

/**
 * Installs those of `tarballs` that the profile lacks, and calls `onInstall` first if there are any.
 * pnpm keeps old code when a path stays the same, so each is installed from a copy named after its content.
 */
export async function installPlugins(place: DshPlace, tarballs: string[], onInstall?: () => void): Promise<void> {
  const folder = launcherFile(place.home, 'plugins')
  const wanted = tarballs.map(source => {
    const hash = createHash('sha256').update(readFileSync(source)).digest('hex').slice(0, 16)
    return { source, name: `${basename(source, '.tgz')}-${hash}.tgz` }
  })
  const missing = () => wanted.filter(({ name }) => !profileManifest(place.home).includes(name))
  if (missing().length === 0) return

  onInstall?.()
  mkdirSync(folder, { recursive: true })
  // Two commands may start at once. The system frees a SQLite lock however its holder ends.
  const { DatabaseSync } = await import('node:sqlite')
  const lock = new DatabaseSync(launcherFile(place.home, 'install.lock'), { timeout: LOCK_WAIT_MS })
  try {
    lock.exec('BEGIN EXCLUSIVE')
    const copies = missing().map(({ source, name }) => {
      copyFileSync(source, join(folder, name))
      return join(folder, name)
    })
    if (copies.length > 0) await runDsh(place, ['plugin', '--profile', PROFILE, 'add', ...copies])
    const manifest = profileManifest(place.home)
    for (const name of readdirSync(folder)) if (!manifest.includes(name)) rmSync(join(folder, name))
  } finally {
    lock.close()
  }
}
