/** Builds what is stale, and packs each plugin into the CLI's `dist` folder. Runs on Node 20. */
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { root, run, unlessDone } from './toolchain.js'

export const tarballFolder = join(root, 'apps/cli/dist')
const NOT_SOURCE = new Set(['node_modules', 'lib', 'dist', 'tests'])

export const packages = ['packages', 'apps']
  .flatMap(group => readdirSync(join(root, group)).map(name => join(root, group, name)))
  .filter(folder => existsSync(join(folder, 'package.json')))
  .map(folder => ({ folder, manifest: JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) }))

const sourcesIn = (folder, skipped = new Set()) =>
  readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !skipped.has(name))
    .flatMap(entry => (entry.isDirectory() ? sourcesIn(join(folder, entry.name)) : [join(folder, entry.name)]))

/** The files of a package and of the workspace packages that it bundles, with their sizes and times. */
function stateOf({ folder, manifest }) {
  const needs = { ...manifest.dependencies, ...manifest.devDependencies }
  const folders = [folder, ...packages.filter(other => other.manifest.name in needs).map(other => other.folder)]
  return [join(root, 'pnpm-lock.yaml'), ...folders.flatMap(each => sourcesIn(each, NOT_SOURCE))]
    .map(path => {
      const { size, mtimeMs } = statSync(path)
      return `${path} ${size} ${mtimeMs}`
    })
    .join('\n')
}

export function build() {
  for (const { folder, manifest } of packages.filter(each => each.manifest.scripts?.build)) {
    const tarball = manifest.dsh && join(tarballFolder, `${basename(folder)}.tgz`)
    const stamp = tarball ? `${tarball}.stamp` : join(folder, 'lib/.stamp')
    unlessDone(stamp, stateOf({ folder, manifest }), () => {
      console.error(`Building ${manifest.name}…`)
      run('pnpm', ['--silent', 'run', 'build'], { cwd: folder })
      if (!tarball) return
      mkdirSync(tarballFolder, { recursive: true })
      // Renamed into place, so that a command that runs meanwhile never installs half a file.
      run('pnpm', ['pack', '--out', `${tarball}.new`], { cwd: folder, stdio: ['ignore', 'ignore', 2] })
      renameSync(`${tarball}.new`, tarball)
    })
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) build()
