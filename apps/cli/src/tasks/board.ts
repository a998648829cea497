/** The board's API as the commands use it, and waiting for a card. */
import { modelName, type TaskCard, WorksError } from '@dsh-works/core'
import { type Client, createClient } from '@dsh-works/kit'
import type { TaskBoardApi } from '@dsh-works/task-board/api'
import { type HostChoice, withHost } from '../host.ts'
import { onInterrupt } from '../input.ts'
import { note } from '../output.ts'
import { showCard, standingOf } from './report.ts'

export type Board = Client<TaskBoardApi>

export const withBoard = (choice: HostChoice, work: (board: Board) => Promise<void>) =>
  withHost(choice, transport => work(createClient<TaskBoardApi>(transport)))

export const cardId = (text: string): string => text.replace(/^#/, '')

/** DSH marks every command that an agent runs. */
export function assertPerson(what: string): void {
  if (process.env.DSH_SESSION_ID) throw new WorksError('invalid', `Only a person can ${what}, not an agent's session.`)
}

export async function allPages<Item>(read: (range: { offset: number; limit: number }) => Promise<{ items: Item[] }>) {
  const limit = 500
  const all: Item[] = []
  for (;;) {
    const { items } = await read({ offset: all.length, limit })
    all.push(...items)
    if (items.length < limit) return all
  }
}

/** Until review or failure. Ctrl-C stops the card. */
async function follow(board: Board, id: string, isTemporary: boolean): Promise<void> {
  const stop = () => board('taskBoard/stop', { id }).catch(() => {})
  const stopListening = onInterrupt(() => void stop())
  let shown = ''
  try {
    for (let cursor: number | undefined; ;) {
      cursor = (await board('taskBoard/watch', { cursor })).cursor
      const card = await board('taskBoard/get', { id })
      if (card.status !== 'running' && !card.queued) return
      const line = [`#${id} ${standingOf(card)}`, card.progress?.activity].filter(Boolean).join(': ')
      if (line !== shown) note((shown = line))
      if (isTemporary && card.queued)
        return note('It stays in the queue, and starts in a running DSH when its turn comes.')
      if (isTemporary && card.progress?.waitingFor) {
        note('Nobody can answer in a temporary DSH, so the card is stopped. Continue it in a running one.')
        await stop()
      }
    }
  } finally {
    stopListening()
  }
}

interface Waiting {
  wait?: boolean
  json?: boolean
}

/** Shows a card that was just given work. A temporary host ends with the command, so it always waits. */
export async function showOutcome(board: Board, card: TaskCard, options: Waiting): Promise<void> {
  const { passive } = await board('taskBoard/summary', {})
  if (card.kind === 'agent' && (options.wait || passive)) await follow(board, card.id, passive)
  const { status, queued } = await showCard(board, card.id, options)
  const wasCutShort = options.wait && card.queued && (queued || status === 'initialized')
  if (status === 'failed' || wasCutShort) process.exitCode = 1
}

/** Asks for a round on a stored card. A temporary host serves a model only if it is named at boot, which may take a second one. */
export async function requestRound(
  id: string,
  options: HostChoice & Waiting,
  ask: (board: Board) => Promise<TaskCard>,
) {
  const work = async (board: Board) => showOutcome(board, await ask(board), options)
  let unserved: TaskCard['model']
  await withBoard(options, async board => {
    const { model } = await board('taskBoard/get', { id })
    if (model && (await board('taskBoard/summary', {})).passive) {
      const { routes } = await board('taskBoard/models', {})
      if (!routes.some(route => route.id === model.provider)) return void (unserved = model)
    }
    await work(board)
  })
  if (!unserved) return
  note(`The card runs on ${modelName(unserved)}.`)
  await withBoard({ ...options, models: [unserved] }, work)
}
