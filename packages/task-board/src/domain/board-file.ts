/** The file that a board is exported to. It names folders, never paths, and holds nothing that only this machine could use. */
import { parseOrRefuse, TaskCard, type TaskFailure, TaskRound, WorksError } from '@dsh-works/core'
import { readDocument } from '@dsh-works/kit/documents/read'
import * as z from 'zod'
import { LogEntry, QueueSettings, RepositorySettings } from '../api.ts'
import { cycleMessage, findCycle } from './dependencies.ts'
import { folderName } from './text.ts'
import { isWorking } from './transitions.ts'

export const BOARD_FORMAT = { format: 'dsh-works-task-board', schemaVersion: 1 } as const

const LOCAL = {
  cwd: true,
  sessionId: true,
  branch: true,
  kept: true,
  progress: true,
  briefed: true,
  queued: true,
} as const
const DERIVED = { revision: true, rounds: true, usage: true, durationMs: true } as const

export const CardInFile = TaskCard.omit({ ...LOCAL, ...DERIVED }).extend({
  folder: z.string().optional(),
  /** The branch that holds work which is not merged yet. */
  unmergedBranch: z.string().optional(),
  /** Oldest first, as is the log. */
  rounds: z.array(TaskRound),
  log: z.array(LogEntry),
  /** Base64, in the order of `images`. */
  imageData: z.array(z.base64()).default([]),
})
export type CardInFile = z.infer<typeof CardInFile>

const BoardFile = z.object({
  schemaVersion: z.literal(BOARD_FORMAT.schemaVersion),
  queue: QueueSettings.optional(),
  repositories: z.array(z.object({ folder: z.string(), settings: RepositorySettings })).default([]),
  cards: z.array(CardInFile),
})
export type BoardFile = z.infer<typeof BoardFile>

/** Gives each path its last segment as a name, with a number when two share one. */
export function nameFolders(paths: readonly string[]): Map<string, string> {
  const names = new Map<string, string>()
  const taken = new Set<string>()
  for (const path of new Set(paths.toSorted())) {
    let name = folderName(path)
    for (let copy = 2; taken.has(name); copy++) name = `${folderName(path)} (${copy})`
    taken.add(name)
    names.set(path, name)
  }
  return names
}

export function readBoardFile(text: string): BoardFile {
  const document = readDocument(text, 'board.json') as Partial<Record<keyof typeof BOARD_FORMAT, unknown>> | null
  if (document?.format !== BOARD_FORMAT.format)
    throw new WorksError('invalid', 'This file is not an export of a task board.')
  if (Number(document.schemaVersion) > BOARD_FORMAT.schemaVersion) {
    throw new WorksError(
      'invalid',
      `This export has schema version ${document.schemaVersion}, which needs a newer plugin.`,
    )
  }
  const file = parseOrRefuse(BoardFile, document, 'The export')
  const byId = new Map(file.cards.map(card => [card.id, card]))
  if (Math.min(byId.size, new Set(file.cards.map(card => card.uid)).size) < file.cards.length) {
    throw new WorksError('invalid', 'The export holds a card twice.')
  }
  const cycle = findCycle(byId.keys(), id => byId.get(id)?.dependsOn ?? [])
  if (cycle) throw new WorksError('invalid', cycleMessage(cycle.map(id => `#${id}`)))
  return file
}

/** A card whose work did not come along must not look ready to approve, nor count as merged for the cards after it. */
export function failureOnImport(card: CardInFile): TaskFailure | undefined {
  if (card.unmergedBranch) {
    const message = `Its unmerged work is on the branch ${card.unmergedBranch}, which an export does not hold. A retry starts afresh.`
    return { code: 'imported', message }
  }
  return isWorking(card) ? { code: 'imported', message: 'It was running when the board was exported.' } : undefined
}
