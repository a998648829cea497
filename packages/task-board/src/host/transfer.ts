/** Export and import of the whole board. An import only adds: it starts nothing, and replaces nothing. */
import { type TaskCard, WorksError } from '@dsh-works/core'
import type { ExportPiece } from '@dsh-works/kit'
import { createRedactor } from '@dsh-works/kit/host'
import type { ImportReport, ImportRequest } from '../api.ts'
import {
  BOARD_FORMAT,
  type BoardFile,
  CardInFile,
  failureOnImport,
  nameFolders,
  readBoardFile,
} from '../domain/board-file.ts'
import { folderName, someOf } from '../domain/text.ts'
import type { Board } from './board.ts'
import { existingFolder } from './git/repository.ts'
import { EVERYTHING } from './store/history.ts'
import { imageIdOf } from './store/images.ts'

const CARDS_PER_PIECE = 200
const PIECE_LENGTH = 4 * 1024 * 1024

export const workspacesOf = ({ ctx }: Board): string[] =>
  (ctx.get('workspaceRegistry')?.list() ?? []).map(({ path }) => path)

const ownFolders = ({ views, settings }: Board) => nameFolders([...views.folders(), ...settings.roots()])

/** The cursor is the number of the last card that was given. */
export async function exportBoard(board: Board, cursor: number | undefined): Promise<ExportPiece> {
  const { views, history, settings, images } = board
  const names = ownFolders(board)
  const redactor = await createRedactor(board.ctx, [...names.keys()])
  let text = ''
  if (cursor === undefined) {
    const repositories = settings
      .roots()
      .map(root => ({ folder: names.get(root), settings: settings.repository(root).settings }))
    const head = JSON.stringify(redactor.value({ ...BOARD_FORMAT, queue: settings.queue(), repositories }))
    text = `${head.slice(0, -1)},"cards":[`
  }
  let last = cursor
  for (const card of views.after(cursor ?? 0, CARDS_PER_PIECE)) {
    if (text.length > PIECE_LENGTH) break
    const { id, cwd, branch } = card
    const entry = CardInFile.parse({
      ...card,
      folder: cwd && names.get(cwd),
      unmergedBranch: branch?.ready && !branch.merged ? branch.name : undefined,
      rounds: history.rounds(id, EVERYTHING).items.reverse(),
      log: history.log(id, EVERYTHING).items.reverse(),
    })
    // Added after redaction, which would take a stretch of base64 for a key.
    const imageData = card.images.map(image => images.get(image.id).toString('base64'))
    text += `${last === undefined ? '' : ','}\n${JSON.stringify({ ...redactor.value(entry), imageData })}`
    last = Number(id)
  }
  const isLast = last === undefined || views.after(last, 1).length === 0
  return {
    filename: `task-board-${new Date().toISOString().slice(0, 10)}.json`,
    mediaType: 'application/json',
    text: isLast ? `${text}\n]}\n` : text,
    redactions: redactor.count,
    next: isLast ? undefined : last,
  }
}

/** Where each folder of the file is: as the person said, or else the one known folder of that name. */
async function placeFolders(board: Board, file: BoardFile, given: ImportRequest['folders']) {
  const known = Map.groupBy(new Set([...ownFolders(board).keys(), ...workspacesOf(board)]), folderName)
  const names = new Set([...file.cards, ...file.repositories].flatMap(({ folder }) => folder ?? []))
  const unknown = Object.keys(given).find(name => !names.has(name))
  if (unknown)
    throw new WorksError('invalid', `The export names no folder "${unknown}". It names: ${someOf([...names])}.`)
  const places = new Map<string, string | undefined>()
  for (const name of names) {
    const [guess, other] = known.get(name) ?? []
    if (!Object.hasOwn(given, name)) places.set(name, other ? undefined : guess)
    else places.set(name, given[name] ? await existingFolder(given[name]) : undefined)
  }
  return places
}

function imagesOf({ id, images, imageData }: CardInFile): Buffer[] {
  return images.map((image, index) => {
    const data = Buffer.from(imageData[index] ?? '', 'base64')
    if (imageIdOf(data) === image.id) return data
    throw new WorksError('invalid', `The image "${image.name}" of card #${id} is damaged or missing.`)
  })
}

/** Cards keep their numbers where this board has never used them. */
function addCards(board: Board, file: BoardFile, places: Map<string, string | undefined>): void {
  const { cards, history, images } = board
  let last = cards.lastNumber()
  const known = new Map(file.cards.map(({ id, uid }) => [id, cards.idOfUid(uid)]))
  // A prerequisite that had been deleted gets a number too, so that its dependents go on waiting.
  const mentioned = new Set(file.cards.flatMap(({ id, dependsOn }) => (known.get(id) ? [] : [id, ...dependsOn])))
  const ids = new Map<string, string>()
  for (const id of [...mentioned].sort((a, b) => Number(a) - Number(b))) {
    ids.set(id, known.get(id) ?? String((last = Math.max(last + 1, Number(id)))))
  }

  for (const entry of file.cards.filter(({ id }) => !known.get(id))) {
    const { folder, unmergedBranch: _branch, rounds, log, imageData: _data, ...rest } = entry
    const id = ids.get(entry.id)!
    const failure = failureOnImport(entry)
    for (const data of imagesOf(entry)) images.add(data)
    const card: TaskCard = {
      ...rest,
      ...(failure && { status: 'failed', failure }),
      id,
      revision: 1,
      cwd: folder === undefined ? undefined : places.get(folder),
      dependsOn: entry.dependsOn.map(each => ids.get(each)!),
      queued: false,
      briefed: false,
      rounds: 0,
      durationMs: 0,
    }
    cards.add(card)
    const totals = rounds.map((round, index) =>
      history.saveRound(id, {
        ...round,
        number: index + 1,
        ...(round.outcome === 'running' && { outcome: 'failed', failure }),
      }),
    )
    if (totals.length > 0) cards.update(id, () => totals.at(-1)!)
    for (const { event, detail, at } of log) history.note(id, event, detail, at)
    history.note(id, 'imported', id === entry.id ? undefined : `#${entry.id}`)
  }
  cards.reserveUpTo(last)
}

export async function importBoard(board: Board, request: ImportRequest): Promise<ImportReport> {
  const { store, cards, settings } = board
  const file = (await createRedactor(board.ctx)).withoutKeys(readBoardFile(request.text))
  const places = await placeFolders(board, file, request.folders)
  const added = file.cards.filter(({ uid }) => !cards.idOfUid(uid))
  added.forEach(imagesOf)
  const repositories = file.repositories.filter(({ folder }) => {
    const root = places.get(folder)
    return root && settings.repository(root).revision === 0
  })
  const commands = repositories.flatMap(({ folder, settings: each }) =>
    (['setup', 'check'] as const).flatMap(purpose =>
      each[purpose] ? [{ folder, purpose, command: each[purpose] }] : [],
    ),
  )

  const homeless = new Set(added.flatMap(({ folder }) => (folder === undefined || places.get(folder) ? [] : [folder])))
  const failed = added.filter(failureOnImport).map(({ id }) => `#${id}`)
  const warnings = [
    homeless.size > 0 &&
      `Cards from these folders have no working directory until you give them one: ${someOf([...homeless])}.`,
    failed.length > 0 &&
      `These cards were running or had unmerged work, which an export does not hold. They go to Failed: ${someOf(failed)}.`,
    commands.length > 0 &&
      !request.allowCommands &&
      'The set-up and check commands are left out unless you authorise them.',
  ].filter(warning => warning !== false)

  if (!request.preview) {
    store.durably(() => {
      if (file.queue && cards.lastNumber() === 0) settings.saveQueue(file.queue)
      for (const { folder, settings: each } of repositories) {
        settings.saveRepository(
          places.get(folder)!,
          0,
          request.allowCommands ? each : { ...each, setup: '', check: '' },
        )
      }
      addCards(board, file, places)
    })
  }
  const folders = Array.from(places, ([name, path]) => ({ name, path }))
  return { added: added.length, known: file.cards.length - added.length, folders, commands, warnings }
}
