/** The files that an Input's globs name, each with its text. Nothing outside the working directory is read. */
import { readFile, stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import { FLOW_LIMITS } from '@dsh-works/core'
import { decodeFile } from '@dsh-works/kit'
import { isInside } from '@dsh-works/kit/host'
import { glob } from 'tinyglobby'

const MAX_BYTES = FLOW_LIMITS.fileBytes

export async function readFiles(cwd: string, globs: string[], signal: AbortSignal) {
  if (globs.length === 0) return []
  const outside = (path: string) => new Error(`"${path}" is outside the working directory.`)
  for (const pattern of globs) if (!isInside(cwd, resolve(cwd, pattern))) throw outside(pattern)
  const ignore = globs.some(pattern => pattern.includes('node_modules')) ? [] : ['**/node_modules']
  const paths = (await glob(globs, { cwd, ignore, signal, followSymbolicLinks: false })).sort()
  if (paths.length === 0) throw new Error(`No file in ${cwd} matches ${globs.join(', ')}.`)
  if (paths.length > FLOW_LIMITS.inputFiles) {
    throw new Error(`${paths.length} files match, and the limit is ${FLOW_LIMITS.inputFiles}.`)
  }

  const files = []
  let bytes = 0
  for (const path of paths) {
    const file = resolve(cwd, path)
    if (!isInside(cwd, file)) throw outside(path)
    bytes += (await stat(file)).size
    if (bytes > MAX_BYTES) throw new Error(`The files that match hold more than ${MAX_BYTES / 1024 / 1024} MB.`)
    files.push({ path, text: decodeFile(await readFile(file, { signal }), path) })
  }
  return files
}
