/** Removes a folder that an agent has worked in. */
import { chmod, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'

/** Links are not followed. A removal that failed may still be taking folders from under this walk. */
async function unlock(folder: string): Promise<void> {
  await chmod(folder, 0o700)
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await unlock(join(folder, entry.name)).catch(() => {})
  }
}

/** Also when folders in it are read-only, as Go's module cache and many archives leave them. */
export async function removeFolder(path: string): Promise<void> {
  const remove = () => rm(path, { recursive: true, force: true, maxRetries: 3 })
  try {
    await remove()
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EACCES') throw error
    await unlock(path)
    await remove()
  }
}
