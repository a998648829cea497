import { afterAll, beforeAll, expect, it } from 'vitest'
import { startCli } from '../support/cli.ts'
import { startDsh } from '../support/host.ts'
import { boardOf, latestRequest, obedientAgent, repositoryIn } from '../support/task-board.ts'

let cli, dsh
beforeAll(
  async () => void ([cli, dsh] = await Promise.all([startCli(obedientAgent), startDsh(['task-board'], obedientAgent)])),
)
afterAll(() => Promise.all([cli.close(), dsh.close()]))

async function tasks(args, environment?) {
  const { code, stdout, stderr } = await cli.run(['tasks', ...args], environment)
  return { code, stdout, stderr, json: args.includes('--json') ? JSON.parse(stdout) : undefined }
}
const atHost = (args, environment?) => tasks([...args, '--url', dsh.url], environment)

it('does a card on the offline demo model in temporary hosts, from the first round to the merge', async () => {
  const repo = repositoryIn(cli.folder)
  const model = ['--model', 'scripted/scripted-careful']
  const added = await tasks([
    'add',
    '--title',
    'Try it',
    '--prompt',
    'Say hello.',
    '--cwd',
    repo.path,
    ...model,
    '--start',
    '--json',
  ])
  expect(added).toMatchObject({ code: 0, json: { id: '1', title: 'Try it', status: 'review' } })
  expect(added.stdout).not.toContain(repo.path)
  expect(await tasks(['reject', '1', '--feedback', 'Louder.', '--json'])).toMatchObject({
    code: 0,
    json: { status: 'review', rounds: 2, sessionId: added.json.sessionId },
  })
  expect((await tasks(['approve', '#1'])).stdout).toContain('completed (merged)')
  expect(repo.read('scripted-task-1.md')).toMatch(/A scripted offline model wrote this.*Say hello\..*> Louder\./s)
})

it('adds, lists, shows, starts, rejects and approves at a running DSH', async () => {
  const repo = repositoryIn(cli.folder)
  expect((await atHost(['add', '--title', 'By hand', '--json'])).json).toMatchObject({
    kind: 'manual',
    status: 'initialized',
  })
  await atHost(['repo', repo.path, '--check', 'test -f b.txt'])
  await atHost([
    'add',
    '--title',
    'Write b',
    '--prompt',
    'RUN echo b > b.txt',
    '--criterion',
    'Has b',
    '--cwd',
    repo.path,
  ])
  expect((await atHost(['start', '2', '--wait', '--json'])).json).toMatchObject({
    status: 'review',
    check: { outcome: 'passed' },
  })
  expect((await atHost(['show', '2', '--diff'])).stdout).toMatch(
    /\[ \] Has b.*Done after 1 step.*added: b\.txt.*\n\+b\n/s,
  )
  await atHost(['reject', '2', '--comment', 'b.txt:1:Is b: enough?', '--wait'])
  expect(latestRequest(boardOf(dsh).requests({ id: '2' }).at(-1)).text).toContain('On b.txt, line 1:\n\nIs b: enough?')

  expect(await atHost(['approve', '2'], { DSH_SESSION_ID: 'session-1' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Only a person'),
  })
  expect((await atHost(['approve', '2'])).code).toBe(0)
  expect((await atHost(['list', '--json'])).json).toMatchObject([{ status: 'initialized' }, { status: 'completed' }])
  expect((await atHost(['list', '--search', 'write'])).stdout).toMatch(
    /^#2 +agent +completed \(merged\) +Write b +\(project-\w+\)\n$/,
  )
  const file = cli.write('board.json', (await atHost(['export'])).stdout)
  expect((await atHost(['import', file, '--json'])).json).toMatchObject({ added: 0, known: 2 })
})

it('exits with 1 for a card that fails, and with 2 for bad input', async () => {
  const add = ['add', '--title', 'X', '--prompt', 'Hello']
  const outcomes = await Promise.all([
    atHost([...add, '--model', 'nobody/x', '--start']),
    atHost([...add, '--cwd', 'missing']),
    atHost([...add, '--image', 'missing.png']),
    atHost(['show', '999']),
  ])
  expect(outcomes.map(({ code, stdout, stderr }) => `${code} ${stdout}${stderr}`)).toEqual(
    [
      /^1 .*no provider "nobody"/s,
      /^2 .*missing does not exist/s,
      /^2 .*no file missing\.png/s,
      /^2 .*no card #999/s,
    ].map(pattern => expect.stringMatching(pattern)),
  )
})
