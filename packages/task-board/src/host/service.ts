/** Connects the board's methods to its tables, its runner and git. */
import { isDeepStrictEqual } from 'node:util'
import { messageOf, WorksError } from '@dsh-works/core'
import {
  createRedactor,
  describeModel,
  type Handlers,
  listCatalog,
  type PluginHost,
  pluginService,
  type RunningPlugin,
  service,
} from '@dsh-works/kit/host'
import type { Repository, TaskBoardApi } from '../api.ts'
import { Actions } from './actions.ts'
import type { Board } from './board.ts'
import { cleanFields, createCard, editCard } from './editing.ts'
import { branchesOf, changedFiles, existingFolder, fileDiff, repositoryOf } from './git/repository.ts'
import { atStake } from './review.ts'
import { Runner } from './runner.ts'
import { CardSessions } from './sessions.ts'
import { tablesOf } from './store/index.ts'
import { addTools } from './tools.ts'
import { exportBoard, importBoard, workspacesOf } from './transfer.ts'

export { migrations } from './store/migrations.ts'

export function start(host: PluginHost): RunningPlugin<TaskBoardApi> {
  const { ctx, store, passive } = host
  const tables = tablesOf(store)
  const { cards, views, history, settings, images } = tables
  const board: Board = { ...host, ...tables, sessions: new CardSessions(ctx, tables) }
  if (!passive) images.sweep()
  addTools(board)
  const runner = new Runner(board)
  const actions = new Actions(board, runner)

  async function repositoryAt(cwd: string): Promise<Repository> {
    const folder = await existingFolder(cwd)
    const root = await repositoryOf(folder)
    return {
      root: root ?? folder,
      git: root ? await branchesOf(root) : undefined,
      ...settings.repository(root ?? folder),
    }
  }

  function workOf({ id, from, head }: { id: string; from?: string; head?: string }) {
    const { branch } = cards.get(id)
    if (!branch?.diff) throw new WorksError('conflict', 'The card has no diff: it has not worked in a worktree.')
    return [branch.repository, { from: from ?? branch.diff.from, head: head ?? branch.diff.head }] as const
  }

  const handlers: Handlers<TaskBoardApi> = {
    'taskBoard/watch': ({ cursor }, signal) => store.watch(cursor, signal),
    'taskBoard/summary': () => {
      const next = views.nextInQueue(undefined)
      return { ...views.totals(), held: next && runner.held(next.isFront), settings: settings.queue(), passive }
    },
    'taskBoard/configure': queue => {
      store.durably(() => settings.saveQueue(queue))
      runner.advance()
      return queue
    },
    'taskBoard/column': query => {
      const { total, items } = views.column(query)
      const isWaiting = query.status === 'initialized'
      return {
        total,
        items: items.map(face => Object.assign(face, { blockers: isWaiting ? cards.blockers(face) : [] })),
      }
    },
    'taskBoard/list': query => views.list(query),
    'taskBoard/get': ({ id }) => {
      const card = cards.get(id)
      return { ...card, prerequisites: cards.prerequisites(card) }
    },
    'taskBoard/rounds': ({ id, ...range }) => history.rounds(cards.get(id).id, range),
    'taskBoard/log': ({ id, ...range }) => history.log(cards.get(id).id, range),

    'taskBoard/create': async ({ start: isToStart, ...given }) => {
      const fields = await cleanFields(ctx, given)
      const card = store.durably(() => createCard(board, fields, 'created'))
      const mustWait = card.kind === 'manual' && cards.blockers(card).length > 0
      return isToStart && !mustWait ? actions.start(card.id) : card
    },
    'taskBoard/edit': async ({ id, revision, ...given }) =>
      editCard(board, id, revision, await cleanFields(ctx, given, cards.get(id).cwd)),
    'taskBoard/start': ({ id, first }) => actions.start(id, first),
    'taskBoard/stop': ({ id }) => actions.stop(id),
    'taskBoard/move': ({ id, to }) => actions.move(id, to),
    'taskBoard/followUp': ({ id, text }) => actions.followUp(id, text),
    'taskBoard/tick': ({ id, criterion, met }) => actions.tick(id, criterion, met),
    'taskBoard/approve': ({ id, ...choice }) => actions.approve(id, choice),
    'taskBoard/reject': ({ id, feedback, comments }) => actions.reject(id, feedback, comments),
    'taskBoard/resolve': ({ id }) => actions.resolve(id),
    'taskBoard/archive': ({ id }) => actions.archive(id),
    'taskBoard/restore': ({ id }) => actions.restore(id),
    'taskBoard/atStake': ({ id }) => atStake(cards.get(id)),
    'taskBoard/delete': async ({ id, discard }) => {
      await actions.delete(id, discard)
      return {}
    },

    'taskBoard/changes': async ({ offset, limit, ...work }) => {
      const files = await changedFiles(...workOf(work))
      return { total: files.length, items: files.slice(offset, offset + limit) }
    },
    'taskBoard/diff': ({ path, oldPath, ...work }) => fileDiff(...workOf(work), oldPath ? [oldPath, path] : [path]),

    'taskBoard/addImage': async ({ data: base64, ...image }) => {
      const data = Buffer.from(base64, 'base64')
      await service(ctx, 'attachments')
        .validateImage({ ...image, data })
        .catch((error: unknown) => {
          throw new WorksError('invalid', `DSH does not take the image "${image.name}": ${messageOf(error)}`)
        })
      return { ...image, id: store.durably(() => images.add(data)) }
    },
    'taskBoard/image': ({ id }) => ({ data: images.get(id).toString('base64') }),

    'taskBoard/export': ({ cursor }) => exportBoard(board, cursor),
    'taskBoard/import': request => importBoard(board, request),

    'taskBoard/folders': () => ({ used: views.folders(), workspaces: workspacesOf(board) }),
    'taskBoard/repository': ({ cwd }) => repositoryAt(cwd),
    'taskBoard/saveRepository': async ({ cwd, revision, settings: wanted }) => {
      const { root, git } = await repositoryAt(cwd)
      if (wanted.base && !git?.branches.includes(wanted.base)) {
        throw new WorksError('invalid', `${root} has no branch "${wanted.base}".`)
      }
      const outside = wanted.copy.find(pattern => /^(?:[\\/]|[A-Za-z]:)|(?:^|[\\/])\.\.(?:[\\/]|$)/.test(pattern))
      if (outside)
        throw new WorksError('invalid', `"${outside}" must be relative to the repository, and stay inside it.`)
      if (!isDeepStrictEqual((await createRedactor(ctx)).withoutKeys(wanted), wanted)) {
        throw new WorksError(
          'invalid',
          'A command holds one of your keys, and the board stores none. Have it read a file.',
        )
      }
      store.durably(() => settings.saveRepository(root, revision, wanted))
      return { root, git, ...settings.repository(root) }
    },
    'taskBoard/flows': async () => (await pluginService(ctx, 'flow'))?.list() ?? [],
    'taskBoard/models': () => listCatalog(ctx),
    'taskBoard/describeModel': model => describeModel(ctx, model),
  }
  return { handlers, stop: () => runner.shutDown() }
}
