import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { afterAll, afterEach, describe, expect, it, vi } from 'vitest'
import { folderIn, repositoryIn } from '../../../tests/e2e/support/task-board.ts'
import { safeDrivers } from '../src/host/git/drivers.ts'
import { addWorktree, removeWorktree, Worktree } from '../src/host/git/worktree.ts'

const scratch = mkdtempSync(join(tmpdir(), 'works-worktree-'))
afterAll(() => rmSync(scratch, { recursive: true }))
afterEach(() => void vi.unstubAllEnvs())

const GIT = 'git -c user.name=Test -c user.email=test@example.invalid -c protocol.file.allow=always'

async function cardIn(repo, setup = 'true') {
  const home = folderIn(scratch).path
  const branch = {
    repository: repo.path,
    name: 'card',
    base: 'main',
    path: join(home, 'tree'),
    ready: false,
    gitDir: '',
  }
  branch.gitDir = await addWorktree(branch)
  const run = (script: string) => execFileSync('sh', ['-ec', script], { cwd: branch.path, stdio: 'pipe' }).toString()
  run(setup)
  await Worktree.of(branch)!.markReady([])
  return { branch, run, tree: Worktree.of(branch)!, mark: join(home, 'mark'), kept: join(home, 'kept') }
}

function withSubmodule() {
  const [repo, library] = [repositoryIn(scratch, { 'a.txt': 'a\n', lock: '1\n' }), repositoryIn(scratch)]
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.path, 'lib')
  repo.commit({})
  return repo
}

describe('what an agent wrote is never run', () => {
  it("as the script of the user's filter, in a commit or when the worktree is restored", async () => {
    const repo = repositoryIn(scratch, { '.gitattributes': '*.txt filter=case\n', 'case.sh': 'tr "$1" "$2"\n' })
    repo.git('config', 'filter.case.clean', 'sh case.sh a-z A-Z')
    repo.git('config', 'filter.case.smudge', 'sh "$(git rev-parse --show-toplevel)/case.sh" A-Z a-z')
    const { branch, run, tree, mark } = await cardIn(repo)
    run(`echo 'touch ${mark}; cat' > case.sh; echo new > new.txt`)
    await tree.commit('Work')
    expect([existsSync(mark), repo.git('show', 'card:new.txt')]).toEqual([false, 'NEW'])
    rmSync(branch.path, { recursive: true })
    await addWorktree({ ...branch, ready: true })
    expect([existsSync(mark), run('cat new.txt')]).toEqual([false, 'new\n'])
  })

  it('while Git LFS is left as it is', () => {
    const listing = 'filter.lfs.clean\ngit-lfs clean -- %f\0filter.lfs.process\ngit-lfs filter-process\0'
    expect(safeDrivers(listing, '/repo').args).toEqual([])
  })

  it('as a merge driver, and long conflict markers still count', async () => {
    const attributes = 'a.txt merge=own conflict-marker-size=12\n'
    const repo = repositoryIn(scratch, { '.gitattributes': attributes, 'a.txt': 'first\n' })
    repo.git('config', 'merge.own.driver', 'sh merge.sh %A')
    const { run, tree, mark } = await cardIn(repo)
    run(`echo 'touch ${mark}' > merge.sh; echo agent > a.txt`)
    await tree.commit('Work')
    repo.commit({ 'a.txt': 'user\n' })
    await tree.startMerge()
    expect([existsSync(mark), run('cat a.txt')]).toEqual([false, expect.stringMatching(/agent\n=+\nuser/)])
    await expect(tree.commit('Work')).rejects.toThrow('markers remain in a.txt')
  })

  it('through a relative entry of PATH', async () => {
    const repo = repositoryIn(scratch)
    const { run, tree, mark } = await cardIn(repo)
    run(`mkdir bin; printf '#!/bin/sh\\ntouch ${mark}\\n' > bin/git; chmod +x bin/git`)
    vi.stubEnv('PATH', `bin${delimiter}${process.env.PATH}`)
    await tree.commit('Work')
    expect([existsSync(mark), repo.git('ls-tree', '--name-only', 'card')]).toEqual([false, 'a.txt\nbin'])
  })

  it("from a submodule's own configuration", async () => {
    const repo = withSubmodule()
    const { run, tree, mark } = await cardIn(repo, 'echo 2 > lock')
    run('git config --file .gitmodules submodule.lib.ignore none')
    run(`echo agent > a.txt; git clone -q ${repo.path}/lib lib; cd lib; echo '* filter=x' > .gitattributes`)
    run(`cd lib; git config filter.x.clean 'touch ${mark}; cat'; touch -t 200101010000 a.txt`)
    await tree.commit('Work')
    repo.commit({ 'a.txt': 'user\n' })
    await tree.startMerge()
    run('echo both > a.txt')
    await tree.commit('Work')
    expect(existsSync(mark)).toBe(false)
  })
})

describe('nothing is lost', () => {
  it('when the base has moved a submodule on', async () => {
    const repo = withSubmodule()
    const { run, tree } = await cardIn(repo, `${GIT} submodule update --init`)
    run('echo agent > b.txt')
    await tree.commit('Work')
    repo.git('-C', 'lib', 'commit', '--allow-empty', '--message', 'Newer')
    repo.commit({})
    await tree.startMerge()
    await tree.commit('Merge')
    await tree.commit('Nothing')
    expect(repo.git('diff', '--name-only', 'main', 'card')).toBe('b.txt')
  })

  it('of a commit made in a submodule', async () => {
    const repo = withSubmodule()
    const { branch, run, tree, kept } = await cardIn(repo, `${GIT} submodule update --init`)
    const commit = run(`sleep 0.1; cd lib; echo more >> a.txt; ${GIT} commit -qam More; git rev-parse HEAD`).trim()
    expect(await tree.commit('Work')).toEqual({ head: repo.git('rev-parse', 'main'), extras: ['lib/'] })
    await tree.moveOut(await tree.leftovers(), kept)
    await removeWorktree(branch)
    const place = ['--git-dir', join(kept, '.git-modules/lib'), '--work-tree', join(kept, 'lib')]
    expect(repo.git(...place, 'show', `${commit}:a.txt`)).toContain('more')
  })

  it('of source in an ignored folder that is named like build output', async () => {
    const { run, tree } = await cardIn(repositoryIn(scratch, { '.gitignore': 'build\n', 'package.json': '{}' }))
    run('mkdir -p build src/build; echo out > build/a.js; echo source > src/build/a.ts')
    expect(await tree.leftovers()).toEqual(['src/build/'])
  })

  it.runIf(process.platform === 'linux')('of a file whose name is not UTF-8', async () => {
    const { run, tree, kept } = await cardIn(repositoryIn(scratch))
    run(String.raw`echo work > "$(printf 'caf\351.txt')"`)
    expect((await tree.commit('Work')).extras).toEqual(['caf\uFFFD.txt'])
    await expect(tree.moveOut(await tree.leftovers(), kept)).rejects.toThrow('stays where it is')
  })

  it('when a crash cut the first checkout short', async () => {
    const repo = repositoryIn(scratch, { 'a.txt': 'a\n' })
    const branch = { repository: repo.path, name: 'card', base: 'main', path: `${repo.path}-tree`, ready: false }
    mkdirSync(branch.path)
    repo.git('worktree', 'add', '--no-checkout', '-b', 'card', branch.path)
    writeFileSync(join(repo.git('-C', branch.path, 'rev-parse', '--absolute-git-dir'), 'index.lock'), '')
    const tree = Worktree.of({ ...branch, gitDir: await addWorktree(branch) })!
    await tree.markReady([])
    expect((await tree.commit('Nothing')).head).toBe(repo.git('rev-parse', 'main'))
    expect(readFileSync(join(branch.path, 'a.txt'), 'utf8')).toBe('a\n')
  })
})
