/** The commands about cards. */
import { readFileSync, statSync } from 'node:fs'
import { basename, extname, resolve } from 'node:path'
import { InvalidArgumentError, Option } from '@commander-js/extra-typings'
import { type ModelRef, parseModelName, TASK_IMAGE_TYPES, TASK_STATUSES, WorksError } from '@dsh-works/core'
import { folderName, oneLine } from '@dsh-works/task-board/text'
import { hostCommand } from '../host.ts'
import { repeatable } from '../input.ts'
import { note, print, printJson } from '../output.ts'
import { allPages, assertPerson, type Board, cardId, requestRound, showOutcome, withBoard } from './board.ts'
import { showCard, standingOf } from './report.ts'

const MAX_IMAGE_BYTES = 20 * 1024 * 1024
const WAIT = ['--wait', 'wait until review or failure; a temporary DSH always does'] as const
const SIGNS = { added: '+', removed: '-', context: ' ', note: '\\ ', hunk: '' }

const cardCommand = (name: string, description: string) =>
  hostCommand(name, description).argument('<card>', "the card's number", cardId)

function readImage(path: string) {
  const ending = extname(path).slice(1).toLowerCase().replace('jpg', 'jpeg')
  const mediaType = TASK_IMAGE_TYPES.find(type => type === `image/${ending}`)
  if (!mediaType) throw new WorksError('invalid', `${path} is not a PNG, JPEG, WebP or GIF file.`)
  const info = statSync(path, { throwIfNoEntry: false })
  if (!info?.isFile()) throw new WorksError('invalid', `There is no file ${path}.`)
  if (info.size > MAX_IMAGE_BYTES) throw new WorksError('invalid', `${path} is larger than 20 MB.`)
  return { name: basename(path), mediaType, data: readFileSync(path, 'base64') }
}

async function warnIfBlind(board: Board, chosen: ModelRef | undefined): Promise<void> {
  const model = chosen ?? (await board('taskBoard/models', {})).defaultModel
  // A model that cannot be described fails the card when it starts, with the cause.
  const details = model && (await board('taskBoard/describeModel', model).catch(() => undefined))
  if (details?.seesImages === false) note('This model cannot see images. They stay on the card, and are not sent.')
}

export const addCommand = () =>
  hostCommand('add', 'add a card; without --prompt, a manual one')
    .requiredOption('--title <text>')
    .option('--prompt <text>', 'the requirements, for an agent')
    .option('--criterion <text>', 'an acceptance criterion (repeatable)', repeatable)
    .option('--image <file>', 'a reference image (repeatable)', repeatable)
    .option('--after <card>', 'a card that must be completed and merged first (repeatable)', repeatable)
    .option('--cwd <folder>', 'the working directory; for an agent, the present one otherwise')
    .option('--model <provider/model>', "DSH's default model otherwise")
    .option('--preset <id>', "DSH's default agent preset otherwise")
    .option('--flow <id>', 'run this flow in place of a single session')
    .option('--no-worktree', 'work in the folder itself, even in a git repository')
    .option('--start', 'start it, or queue it')
    .option(...WAIT)
    .action(async options => {
      const { title, prompt, preset, flow, worktree, start } = options
      const kind = prompt?.trim() ? 'agent' : 'manual'
      const model = options.model === undefined ? undefined : parseModelName(options.model)
      const cwd = options.cwd ?? (kind === 'agent' ? '.' : undefined)
      const files = (options.image ?? []).map(readImage)
      await withBoard({ ...options, models: model && [model] }, async board => {
        const images = await Promise.all(files.map(file => board('taskBoard/addImage', file)))
        if (images.length > 0 && kind === 'agent') await warnIfBlind(board, model)
        const what = { title, prompt, criteria: options.criterion, images, dependsOn: options.after?.map(cardId) }
        const how = { kind, cwd: cwd && resolve(cwd), model, preset, flow, worktree } as const
        await showOutcome(board, await board('taskBoard/create', { ...what, ...how, start }), options)
      })
    })

export const listCommand = () =>
  hostCommand('list', 'list the cards, oldest first')
    .addOption(new Option('--status <status>').choices(TASK_STATUSES))
    .option('--search <words>')
    .option('--archived', 'list the archived cards')
    .action(options =>
      withBoard(options, async board => {
        const filter = {
          status: options.status,
          search: options.search,
          only: options.archived && ('archived' as const),
        }
        const cards = await allPages(range => board('taskBoard/list', { ...filter, ...range }))
        if (options.json) return printJson(cards)
        if (cards.length === 0) return note('No cards.')
        for (const card of cards) {
          const folder = card.cwd ? `  (${folderName(card.cwd)})` : ''
          print(
            `${`#${card.id}`.padEnd(7)}${card.kind.padEnd(8)}${standingOf(card).padEnd(23)} ${oneLine(card.title, 80)}${folder}`,
          )
        }
      }),
    )

async function printDiff(board: Board, id: string): Promise<void> {
  for (const { path, oldPath, status, lines } of await allPages(range =>
    board('taskBoard/changes', { id, ...range }),
  )) {
    print(`\n${status}: ${oldPath ? `${oldPath} → ` : ''}${path}${lines ? '' : ' (binary)'}`)
    const diff = await board('taskBoard/diff', { id, path, oldPath })
    print(diff.lines.map(({ kind, text }) => SIGNS[kind] + text).join('\n'))
    if (diff.isCut) print('… The rest of this diff is too long to show.')
  }
}

export const showCommand = () =>
  cardCommand('show', 'show a card')
    .addOption(new Option('--diff', 'also print its changes').conflicts('json'))
    .action((id, options) =>
      withBoard(options, async board => {
        await showCard(board, id, options)
        if (options.diff) await printDiff(board, id)
      }),
    )

export const startCommand = () =>
  cardCommand('start', 'start a card, or continue one that failed')
    .option(...WAIT)
    .action((id, options) => requestRound(id, options, board => board('taskBoard/start', { id })))

export const resolveCommand = () =>
  cardCommand('resolve', "send a merge's conflicts back to the agent")
    .option(...WAIT)
    .action((id, options) => requestRound(id, options, board => board('taskBoard/resolve', { id })))

export const stopCommand = () =>
  cardCommand('stop', 'stop a running card, or take it out of the queue').action((id, options) =>
    withBoard(options, async board => {
      await board('taskBoard/stop', { id })
      await showCard(board, id, options)
    }),
  )

export const approveCommand = () =>
  cardCommand('approve', 'complete a card that is pending review, and merge its branch')
    .option('--no-merge', 'keep its branch and worktree')
    .action((id, options) => {
      assertPerson('approve a card')
      return withBoard(options, async board => {
        await board('taskBoard/approve', { id, merge: options.merge })
        await showCard(board, id, options)
      })
    })

function lineComment(value: string, earlier: { path: string; line: number; text: string }[] = []) {
  const [, path, line, text] = /^(.+?):(\d+):\s*(\S.*)$/s.exec(value) ?? []
  if (!path || !text) throw new InvalidArgumentError('Expected FILE:LINE:TEXT.')
  return [...earlier, { path, line: Number(line), text }]
}

export const rejectCommand = () =>
  cardCommand('reject', 'send a card back for another round in the same session')
    .option('--feedback <text>', 'what should change')
    .option('--comment <file:line:text>', 'a comment on a line (repeatable)', lineComment)
    .option(...WAIT)
    .action((id, options) =>
      requestRound(id, options, board =>
        board('taskBoard/reject', { id, feedback: options.feedback, comments: options.comment }),
      ),
    )
