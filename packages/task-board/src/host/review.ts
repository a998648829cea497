/** The two ways that a card's worktree ends: merged, or deleted. Call these while holding the card. */
import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import { messageOf, type TaskCard, WorksError } from '@dsh-works/core'
import { homePath } from '@dsh-works/kit/host'
import pLimit from 'p-limit'
import { removeFolder } from '@dsh-works/kit/host/remove-folder'
import { stateAsPrerequisite } from '../domain/dependencies.ts'
import { oneLine, someOf } from '../domain/text.ts'
import { isUnmerged } from '../domain/transitions.ts'
import type { Board } from './board.ts'
import { Git } from './git/git.ts'
import { mergeIntoBase } from './git/merge.ts'
import { baseCommit, measure, unmergedCommits } from './git/repository.ts'
import { removeWorktree, Worktree } from './git/worktree.ts'
import { changeBranch, recordWork } from './workplace.ts'

/** Each merge builds on the one before. */
const oneAtATime = pLimit(1)

/** Removes a merged card's worktree and branch. What no commit holds is moved aside first; after any trouble, all of it stays. */
export async function clearAway(board: Board, card: TaskCard): Promise<void> {
  const { ctx, cards, history, sessions } = board
  const { id } = card
  const branch = card.branch!
  if (!branch.gitDir) return
  try {
    await sessions.end(card)
    const worktree = Worktree.of(branch)
    if (!worktree && existsSync(branch.path)) throw new Error(`git no longer knows ${branch.path}.`)
    const folder = homePath(ctx, 'works', 'kept', `${basename(branch.path)}-${Date.now()}`)
    const leftovers = (await worktree?.leftovers()) ?? []
    if (leftovers.length > 0) {
      cards.update(id, ({ kept = [] }) => ({ kept: [...kept, folder] }))
      await worktree!.moveOut(leftovers, folder)
      history.note(id, 'kept', `${someOf(leftovers)} → ${folder}`)
    }
    await removeWorktree(branch, branch.diff!.head)
    changeBranch(board, id, { gitDir: undefined })
    history.note(id, 'worktree-removed')
  } catch (error) {
    history.note(id, 'worktree-left', messageOf(error))
  }
}

/** Only what the reviewer was shown is merged: work that has changed since goes back for another look. */
async function mergeReviewed(board: Board, card: TaskCard, seen: string | undefined): Promise<string> {
  const { id } = card
  const branch = await recordWork(board, card)
  const { from, head } = branch.diff!
  if (head !== card.branch!.diff?.head) board.cards.update(id, () => ({ check: undefined }))
  if (head !== (seen ?? card.branch!.diff?.head)) {
    throw new WorksError(
      'conflict',
      'The files changed after that diff was made. Look at the new one, then approve again.',
    )
  }
  if (!(await new Git(branch.repository).contains(await baseCommit(branch), from))) {
    changeBranch(board, id, { diff: await measure(branch, head) })
    throw new WorksError(
      'conflict',
      `${branch.base} no longer has commits that this card started from, and merging would bring them back. The diff now includes them: look at it, then approve again.`,
    )
  }
  if (branch.conflicts) changeBranch(board, id, { conflicts: undefined })
  const message = `Merge task ${id}: ${oneLine(card.title, 100)}\n`
  const result = await oneAtATime(() => mergeIntoBase(branch, head, message))
  if ('commit' in result) return result.commit
  changeBranch(board, id, { conflicts: result.conflicts })
  throw new WorksError(
    'conflict',
    `The work conflicts with ${branch.base} in ${someOf(result.conflicts)}. Your checkout is untouched, and the agent can resolve this.`,
  )
}

export async function approve(
  board: Board,
  id: string,
  { merge, head }: { merge: boolean; head?: string },
): Promise<TaskCard> {
  const { store, cards, history, sessions } = board
  const card = cards.get(id)
  const isApproved = isUnmerged(card) && merge && !card.archived
  if (!isApproved) cards.moveFor(card, 'approve')
  if (sessions.isBusy(card))
    throw new WorksError('conflict', "The card's session is in the middle of a turn. Wait for it to end.")

  const isToMerge = merge && card.branch?.ready && !card.branch.merged
  const merged = isToMerge
    ? await mergeReviewed(board, card, head).catch((error: unknown) => {
        history.note(id, 'not-merged', messageOf(error))
        throw error
      })
    : undefined
  store.durably(() => {
    if (!isApproved) {
      cards.act(id, 'approve')
      history.note(id, 'approved')
    }
    if (!merged) return
    const { base } = changeBranch(board, id, { merged })
    history.note(id, 'merged', `${base} ${merged.slice(0, 10)}`)
  })
  if (merged) await clearAway(board, cards.get(id))
  return cards.get(id)
}

/** The branch of a card whose worktree was cleared away is gone, and its name may be someone else's by now. */
const ownBranch = ({ branch }: TaskCard) => (branch?.merged && !branch.gitDir ? undefined : branch)

export async function atStake(card: TaskCard) {
  const branch = ownBranch(card)
  const kept = (card.kept ?? []).filter(folder => existsSync(folder))
  if (!branch) return { commits: 0, files: [], kept }
  const worktree = Worktree.of(branch)
  const unreadable = existsSync(branch.path) ? [branch.path] : []
  return {
    commits: existsSync(branch.repository) ? await unmergedCommits(branch, await worktree?.head()) : 0,
    files: (await worktree?.leftovers()) ?? unreadable,
    kept,
  }
}

/** A card that waited for this one must not start just because it is gone. */
function releaseDependents({ cards, history }: Board, card: TaskCard): void {
  const isDone = stateAsPrerequisite(card) === 'done'
  for (const { id, queued } of cards.dependents(card.id)) {
    cards.update(id, ({ dependsOn, revision }) =>
      isDone ? { dependsOn: dependsOn.filter(each => each !== card.id), revision: revision + 1 } : {},
    )
    if (isDone) continue
    if (queued) cards.act(id, 'stop')
    history.note(id, 'prerequisite-deleted', `#${card.id} ${card.title}`)
  }
}

export async function deleteCard(board: Board, id: string, discard: boolean): Promise<void> {
  const { store, cards, images, sessions } = board
  const card = cards.get(id)
  await sessions.end(card)
  const { commits, files, kept } = await atStake(card)
  const losses = [
    commits > 0 && `${commits} unmerged commit(s) on ${card.branch!.name}`,
    someOf([...files, ...kept]),
  ].filter(Boolean)
  if (losses.length > 0 && !discard) {
    throw new WorksError(
      'conflict',
      `Deleting this card would destroy work: ${losses.join('; ')}. Confirm that, or archive the card.`,
    )
  }
  const branch = ownBranch(card)
  if (branch) await removeWorktree(branch)
  for (const folder of kept) await removeFolder(folder)
  store.durably(() => {
    releaseDependents(board, card)
    cards.delete(card)
    images.sweep(card.images.map(image => image.id))
  })
}
