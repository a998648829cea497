/** Rules for cards that wait for other cards. */
import type { TaskCard } from '@dsh-works/core'
import type { Prerequisite } from '../api.ts'
import { isUnmerged } from './transitions.ts'

export function stateAsPrerequisite(card: TaskCard): Prerequisite['state'] {
  if (card.status === 'completed') return isUnmerged(card) ? 'unmerged' : 'done'
  if (card.archived) return 'archived'
  return card.status === 'failed' ? 'failed' : 'open'
}

/** A chain of prerequisites that can be reached from `starts` and ends where it began. Each card is visited once. */
export function findCycle(
  starts: Iterable<string>,
  prerequisitesOf: (id: string) => readonly string[],
): string[] | undefined {
  const cleared = new Set<string>()
  const onPath = new Set<string>()
  // An explicit stack, since a chain may be as long as the board.
  const path = [{ id: '', left: [...starts] }]
  while (path.length > 0) {
    const step = path.at(-1)!
    const next = step.left.pop()
    if (next === undefined) {
      cleared.add(step.id)
      onPath.delete(step.id)
      path.pop()
    } else if (onPath.has(next)) {
      const ids = path.map(({ id }) => id)
      return [...ids.slice(ids.lastIndexOf(next)), next]
    } else if (!cleared.has(next)) {
      onPath.add(next)
      path.push({ id: next, left: [...prerequisitesOf(next)] })
    }
  }
  return undefined
}

const SHOWN_STEPS = 12

export const cycleMessage = (cycle: readonly string[]): string =>
  `These tasks would wait for each other: ${cycle.slice(0, SHOWN_STEPS).join(' → ')}${cycle.length > SHOWN_STEPS ? ' → …' : ''}.`
