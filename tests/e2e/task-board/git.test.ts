import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { isRunning, startDsh, unsandboxedFolder } from '../support/host.ts'
import { boardOf, latestRequest, obedientAgent, openGate, repositoryIn } from '../support/task-board.ts'

let dsh, board
beforeAll(async () => {
  dsh = await startDsh(['task-board'], obedientAgent)
  board = boardOf(dsh)
})
afterAll(() => dsh.close())

const newRepository = (files?) => repositoryIn(dsh.folder, files)
const inWorktree = (card, name) => join(card.branch.path, name)
const snapshotOf = repo => [repo.git('rev-parse', 'HEAD'), repo.git('status', '--porcelain'), repo.git('diff', 'HEAD')]

describe('review and merge', () => {
  it('shows every kind of change, leaves the checkout alone until approval, then merges and clears away', async () => {
    const repo = newRepository({
      'a.txt': 'one\ntwo\nthree\n',
      'old.txt': 'same\n'.repeat(9),
      'gone.txt': 'x\n',
      'dir/f': 'f\n',
    })
    const before = snapshotOf(repo)
    const card = await board.run(
      repo,
      `RUN printf 'one\\n2\\nthree\\n' > a.txt; echo new > '新 [file]*.txt'; mv old.txt moved.txt; rm -r gone.txt dir; ln -s a.txt dir; printf '\\0\\1' > blob.bin`,
    )
    expect(card).toMatchObject({
      status: 'review',
      branch: { base: 'main', name: `dsh-task/${card.id}-change-things` },
    })
    expect(snapshotOf(repo)).toEqual(before)
    expect((await board.act('changes', card)).items).toEqual([
      { path: 'a.txt', status: 'modified', lines: { added: 1, removed: 1 } },
      { path: 'blob.bin', status: 'added' },
      { path: 'dir', status: 'added', lines: { added: 1, removed: 0 } },
      { path: 'dir/f', status: 'deleted', lines: { added: 0, removed: 1 } },
      { path: 'gone.txt', status: 'deleted', lines: { added: 0, removed: 1 } },
      { path: 'moved.txt', oldPath: 'old.txt', status: 'renamed', lines: { added: 0, removed: 0 } },
      { path: '新 [file]*.txt', status: 'added', lines: { added: 1, removed: 0 } },
    ])
    expect((await board.act('diff', card, { path: '新 [file]*.txt' })).lines[1]).toEqual({
      kind: 'added',
      text: 'new',
      new: 1,
    })

    repo.write({ 'mine.txt': 'not committed\n' })
    expect(await board.act('approve', card)).toMatchObject({
      status: 'completed',
      branch: { merged: repo.git('rev-parse', 'main') },
    })
    expect([repo.read('a.txt'), repo.read('mine.txt'), repo.has('gone.txt')]).toEqual([
      'one\n2\nthree\n',
      'not committed\n',
      false,
    ])
    expect(repo.git('status', '--porcelain')).toBe('?? mine.txt')
    expect([existsSync(card.branch.path), repo.git('branch'), repo.git('worktree', 'list').split('\n').length]).toEqual(
      [false, '* main', 1],
    )
    expect((await board.act('changes', card)).total).toBe(7)

    await board.act('followUp', card, { text: 'RUN echo more >> a.txt' })
    expect(await board.settled(card)).toMatchObject({
      status: 'review',
      sessionId: card.sessionId,
      branch: { diff: { files: 1, added: 1 } },
    })
  })

  it('runs cards side by side, and merges them when they are approved at the same moment', async () => {
    const repo = newRepository()
    const cards = await Promise.all(['x', 'y', 'z'].map(name => board.run(repo, `RUN ls > ${name}.txt`)))
    await Promise.all(cards.map(card => board.act('approve', card)))
    expect(['x', 'y', 'z'].map(name => repo.read(`${name}.txt`))).toEqual([
      'a.txt\nx.txt\n',
      'a.txt\ny.txt\n',
      'a.txt\nz.txt\n',
    ])
    expect(repo.git('status', '--porcelain')).toBe('')
  })

  it("refuses to merge over the user's own work of any kind", async () => {
    const repo = newRepository()
    repo.git('config', 'merge.autoStash', 'true')
    const card = await board.run(repo, 'RUN echo agent > a.txt; echo agent > b.txt')
    const situations = [
      () => repo.write({ 'a.txt': 'edited\n' }),
      () => repo.git('add', 'a.txt'),
      () => (repo.git('reset', '--hard'), rmSync(join(repo.path, 'a.txt'))),
      () => (repo.git('reset', '--hard'), repo.write({ 'b.txt': 'untracked\n' })),
      () => repo.write({ '.git/info/exclude': 'b.txt\n' }),
    ]
    for (const arrange of situations) {
      arrange()
      const before = snapshotOf(repo)
      await expect(board.act('approve', card)).rejects.toThrow(/[ab]\.txt/)
      expect(snapshotOf(repo)).toEqual(before)
    }
    expect([repo.read('b.txt'), repo.git('stash', 'list'), (await board.get(card)).status]).toEqual([
      'untracked\n',
      '',
      'review',
    ])
  })

  it('leaves the checkout untouched by a conflict, and lets the agent resolve it by editing markers', async () => {
    const repo = newRepository({ 'a.txt': 'first\n', 'other.txt': 'first\n' })
    await board.configure(repo, { setup: 'echo by-product | tee other.txt new.txt' })
    const card = await board.run(repo, 'RUN echo agent > a.txt')
    repo.commit({ 'a.txt': 'user\n', 'other.txt': 'other\n', 'new.txt': 'new\n' })
    const before = snapshotOf(repo)
    await expect(board.act('approve', card)).rejects.toThrow('conflicts with main in a.txt')
    expect([snapshotOf(repo), repo.has('.git/MERGE_HEAD')]).toEqual([before, false])

    await board.act('resolve', card)
    expect((await board.settled(card)).failure).toEqual({ code: 'git', message: 'Conflict markers remain in a.txt.' })
    expect(latestRequest(board.requests(card).at(-1)).text).toContain('left conflicts in these files:\n\n- a.txt')
    await board.act('followUp', card, { text: "RUN grep -v '^[<=>]' a.txt > both && mv both a.txt" })
    expect(await board.settled(card)).toMatchObject({ status: 'review', branch: { diff: { files: 1 } } })
    await board.act('approve', card)
    expect([repo.read('a.txt'), repo.read('other.txt')]).toEqual(['agent\nuser\n', 'other\n'])
  })

  it('merges into a base that is not checked out, unless that is being rebased', async () => {
    const repo = newRepository()
    repo.git('switch', '--create', 'side')
    repo.commit({ 'a.txt': 'side\n' })
    await board.configure(repo, { base: 'main' })
    repo.git('switch', 'main')
    repo.commit({ 'a.txt': 'main\n' })
    const card = await board.run(repo, 'RUN echo agent > b.txt')
    expect(() => repo.git('rebase', 'side')).toThrow()
    await expect(board.act('approve', card)).rejects.toThrow(/checked out/)
    repo.git('rebase', '--abort')

    repo.git('switch', 'side')
    const before = snapshotOf(repo)
    await board.act('approve', card)
    expect([repo.git('show', 'main:b.txt'), snapshotOf(repo)]).toEqual(['agent', before])
  })

  it('merges only what the reviewer was shown', async () => {
    const repo = newRepository()
    await board.configure(repo, { check: 'true' })
    const card = await board.run(repo, 'RUN echo agent > b.txt')
    writeFileSync(inWorktree(card, 'late.txt'), 'by hand\n')
    await expect(board.act('approve', card)).rejects.toThrow('The files changed')
    await expect(board.act('approve', card, { head: card.branch.diff.head })).rejects.toThrow('The files changed')
    const now = await board.get(card)
    expect([card.check.outcome, now.check, now.branch.diff.files, repo.has('b.txt')]).toEqual([
      'passed',
      undefined,
      2,
      false,
    ])
    await board.act('approve', card)
    expect(repo.read('late.txt')).toBe('by hand\n')
  })

  it('does not bring back, unseen, a commit that was dropped from the base', async () => {
    const repo = newRepository()
    repo.commit({ 'dropped.txt': 'by mistake\n' })
    const card = await board.run(repo, 'RUN echo agent > b.txt')
    repo.git('reset', '--hard', 'HEAD~')
    await expect(board.act('approve', card)).rejects.toThrow('would bring them back')
    expect(repo.has('dropped.txt')).toBe(false)
    expect((await board.act('changes', card)).items.map(({ path }) => path)).toEqual(['b.txt', 'dropped.txt'])
    expect((await board.act('approve', card)).status).toBe('completed')
  })

  it('runs no hook that the agent wrote, and does not follow its .git file', async () => {
    const [repo, other] = [newRepository(), newRepository()]
    const mark = join(dsh.folder, 'hook-ran')
    repo.git('config', 'core.hooksPath', 'hooks')
    const hooks = ['pre-commit', 'post-commit', 'post-merge', 'reference-transaction'].join(' ')
    const card = await board.run(
      repo,
      `RUN mkdir hooks; for name in ${hooks}; do printf '#!/bin/sh\\ntouch ${mark}\\n' > hooks/$name; chmod +x hooks/$name; done; echo 'gitdir: ${other.path}/.git' > .git`,
    )
    await board.act('approve', card)
    expect([existsSync(mark), repo.has('hooks/post-merge'), other.git('rev-list', '--count', '--all')]).toEqual([
      false,
      true,
      '1',
    ])
    expect(existsSync(card.branch.path)).toBe(false)
  })

  it('works in a subfolder, in the folder itself on request, and says why it cannot branch', async () => {
    const repo = newRepository({ 'app/a.txt': 'a\n' })
    const inApp = await board.run({ path: join(repo.path, 'app') }, 'RUN echo b > b.txt')
    expect((await board.act('changes', inApp)).items[0].path).toBe('app/b.txt')
    expect((await board.run(repo, 'RUN echo here > here.txt', { worktree: false })).branch).toBeUndefined()
    expect(repo.read('here.txt')).toBe('here\n')
    repo.write({ 'new/x': '' })
    expect((await board.run({ path: join(repo.path, 'new') }, 'Hello')).failure.message).toContain(
      'main has no folder new',
    )
    repo.git('switch', '--detach')
    expect((await board.run(repo, 'Hello')).failure).toMatchObject({
      code: 'start',
      message: expect.stringContaining('not on a branch'),
    })
  })
})

describe('work that is not merged', () => {
  it('is deleted only after an explicit confirmation', async () => {
    const repo = newRepository()
    const card = await board.run(repo, 'RUN echo agent > b.txt')
    writeFileSync(inWorktree(card, 'late.txt'), '')
    await board.act('archive', card)
    await expect(board.act('delete', card)).rejects.toThrow(/1 unmerged commit.*late\.txt/)
    expect(existsSync(inWorktree(card, 'b.txt'))).toBe(true)
    await board.act('delete', card, { discard: true })
    expect([existsSync(card.branch.path), repo.git('branch')]).toEqual([false, '* main'])

    const idle = await board.run(repo, 'Change nothing.')
    expect(idle).toMatchObject({ status: 'review', branch: { diff: { files: 0 } } })
    repo.git('-C', idle.branch.path, 'switch', '--detach')
    repo.git('-C', idle.branch.path, 'commit', '--allow-empty', '--message', 'On no branch')
    await expect(board.act('approve', idle)).rejects.toThrow('no longer on')
    await expect(board.act('delete', idle)).rejects.toThrow('1 unmerged commit')
    repo.git('-C', idle.branch.path, 'switch', idle.branch.name)
    await board.act('delete', idle)
    expect(existsSync(idle.branch.path)).toBe(false)
  })

  it('is moved aside, not deleted, when git does not take it', async () => {
    const repo = newRepository({ '.gitignore': '.env\nreports/\nnode_modules/\n' })
    repo.write({ '.env': 'A=1\n' })
    await board.configure(repo, { copy: ['.env'] })
    const card = await board.run(
      repo,
      'RUN echo B=2 >> .env; sed -i.bak /env/d .gitignore; rm .gitignore.bak; mkdir reports node_modules; echo r > reports/r; echo m > node_modules/m; git init -q inner; echo i > inner/i',
    )
    expect((await board.act('changes', card)).items.map(({ path }) => path)).toEqual(['.gitignore'])
    expect(card.branch.extras.sort()).toEqual(['.env', 'inner/', 'reports/'])
    const [kept] = (await board.act('approve', card)).kept
    expect(['.env', 'reports/r', 'inner/i'].map(name => readFileSync(join(kept, name), 'utf8'))).toEqual([
      'A=1\nB=2\n',
      'r\n',
      'i\n',
    ])
    expect([existsSync(card.branch.path), existsSync(join(kept, 'node_modules')), repo.read('.env')]).toEqual([
      false,
      false,
      'A=1\n',
    ])
    await expect(board.act('delete', card)).rejects.toThrow(kept)
  })

  it('holds up the cards that depend on it, which then start from it', async () => {
    const repo = newRepository()
    const first = await board.run(repo, 'RUN echo first > first.txt')
    const second = await board.start(repo, 'RUN cp first.txt second.txt', { dependsOn: [first.id] })
    await board.act('approve', first, { merge: false })
    expect(await board.get(second)).toMatchObject({ queued: true, prerequisites: [{ state: 'unmerged' }] })
    expect(existsSync(first.branch.path)).toBe(true)
    repo.git('switch', '--create', 'elsewhere')
    await board.act('approve', first)
    await board.act('approve', await board.settled(second))
    expect([repo.git('show', 'main:second.txt'), repo.has('second.txt')]).toEqual(['first', false])
  })
})

describe('set-up and check', () => {
  it('sets a worktree up once, outside the sandbox, and never again after an agent has been there', async () => {
    const cache = unsandboxedFolder()
    const repo = newRepository({
      '.gitignore': '*.local\n',
      'setup.sh': `echo ran >> ${cache}/setup; echo made > by-product.txt`,
    })
    repo.write({ 'conf/keys.local': 'copied\n', 'other.local': 'not asked for\n' })
    await board.configure(repo, {
      setup: 'sh setup.sh',
      copy: ['conf'],
      check: `touch ${cache}/check`,
      checkRetries: 0,
    })
    const card = await board.run(
      repo,
      `RUN cat conf/keys.local by-product.txt other.local > seen.txt; touch ${cache}/agent`,
    )
    expect(readFileSync(inWorktree(card, 'seen.txt'), 'utf8')).toBe('copied\nmade\n')
    expect((await board.act('changes', card)).items.map(({ path }) => path)).toEqual(['seen.txt'])
    expect([card.check.outcome, existsSync(join(cache, 'check')), existsSync(join(cache, 'agent'))]).toEqual([
      'failed',
      false,
      false,
    ])

    rmSync(card.branch.path, { recursive: true })
    await board.act('reject', card, { feedback: 'RUN cp seen.txt again.txt' })
    expect(await board.settled(card)).toMatchObject({ status: 'review', branch: { diff: { files: 2 } } })
    expect(readFileSync(join(cache, 'setup'), 'utf8')).toBe('ran\n')
  })

  it('fails before any model call when the set-up fails, and goes on once that is mended', async () => {
    const repo = newRepository()
    await board.configure(repo, { setup: 'echo no such package >&2; exit 3' })
    const card = await board.run(repo, 'Hello')
    expect(card.failure).toEqual({
      code: 'setup',
      message: 'The set-up command ended with exit code 3.\nno such package',
    })
    expect(board.requests(card)).toEqual([])
    await expect(board.act('move', card, { to: 'review' })).rejects.toThrow('nothing to review')
    await board.configure(repo, {})
    await board.act('start', card)
    expect((await board.settled(card)).status).toBe('review')
    expect(latestRequest(board.requests(card)[0]).text).toContain('Hello')
  })

  it('sends a failed check back a set number of times, and then shows it', async () => {
    const repo = newRepository()
    await board.configure(repo, { check: 'echo 1 test failed; exit 1', checkRetries: 2 })
    const card = await board.run(repo, 'Hello')
    expect(card).toMatchObject({
      status: 'review',
      rounds: 1,
      check: { outcome: 'failed', exitCode: 1 },
      usage: { input: 300, output: 30 },
    })
    expect(board.requests(card).map(request => latestRequest(request).text.includes('\n1 test failed\n'))).toEqual([
      false,
      true,
      true,
    ])
  })

  it('reads a check that was stopped halfway as stopped, even if it exits with 0', async () => {
    const repo = newRepository()
    await board.configure(repo, { check: "trap 'exit 0' TERM; sleep 600 & echo $! > pid; wait" })
    const card = await board.until(await board.start(repo, 'Hello'), ({ progress }) => progress?.phase === 'check')
    await expect.poll(() => readFileSync(inWorktree(card, 'pid'), 'utf8')).toMatch(/\d\n/)
    expect(await board.act('stop', card)).toMatchObject({
      status: 'failed',
      failure: { code: 'stopped' },
      check: { outcome: 'stopped' },
    })
    await expect.poll(() => isRunning(Number(readFileSync(inWorktree(card, 'pid'), 'utf8')))).toBe(false)
  })

  it('refuses settings that cannot work, and a stale save', async () => {
    const repo = newRepository()
    await expect(board.configure(repo, { base: '--force' })).rejects.toThrow('has no branch "--force"')
    await expect(board.configure(repo, { copy: ['../secrets'] })).rejects.toThrow('stay inside it')
    await expect(board.configure(repo, { setup: `KEY=${dsh.boot.env.DEEPSEEK_API_KEY} make` })).rejects.toThrow(
      'one of your keys',
    )
    await board.configure(repo, { check: 'make' })
    await expect(board.call('saveRepository', { cwd: repo.path, revision: 0, settings: {} })).rejects.toThrow(
      'changed elsewhere',
    )
  })

  it('refuses approval while the agent works', async () => {
    const card = await board.start(newRepository(), 'WAIT approval')
    await expect(board.act('approve', card)).rejects.toThrow('still working')
    openGate('approval')
    await board.settled(card)
  })
})
