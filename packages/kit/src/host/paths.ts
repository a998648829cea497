/** Paths that an agent or an imported file had a hand in. */
import { lstatSync, realpathSync } from 'node:fs'
import { dirname, isAbsolute, relative, sep } from 'node:path'

/** Whether `path`, which need not exist, lies in `folder` once every link on the way is followed. */
export function isInside(folder: string, path: string): boolean {
  try {
    let existing = path
    // On Windows even the root may be absent.
    while (!lstatSync(existing, { throwIfNoEntry: false }) && existing !== dirname(existing))
      existing = dirname(existing)
    const steps = relative(realpathSync(folder), realpathSync(existing))
    return steps.split(sep)[0] !== '..' && !isAbsolute(steps)
  } catch {
    // A dangling link, a loop of links, an absent drive, or a file where a folder should be.
    return false
  }
}
