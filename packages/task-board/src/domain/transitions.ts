/** How a card may move. The host and the browser both ask here, so a drag is refused for the same reason as a call. */
import type { TaskCard, TaskStatus } from '@dsh-works/core'

/** The part of a card that decides its moves. */
export interface Standing extends Pick<TaskCard, 'kind' | 'status' | 'queued' | 'archived' | 'rounds'> {
  /** Whether a prerequisite is not yet completed and merged. */
  isBlocked: boolean
}

export type Action =
  /** A person drops the card on a column. */
  | { to: TaskStatus }
  | 'start'
  | 'stop'
  | 'follow-up'
  | 'approve'
  | 'reject'
  | 'archive'
  | 'restore'
  /** The queue and the runner. */
  | 'begin'
  | 'finish'
  | 'fail'

export const REFUSALS = {
  archived: 'The card is archived. Restore it first.',
  notArchived: 'The card is not archived.',
  sameColumn: 'The card is already in that column.',
  blocked: 'The card waits for its prerequisites to be completed and merged.',
  manual: 'A manual task has no agent. Move it by hand.',
  running: 'The agent is still working. Wait for it, or stop it.',
  notRunning: 'The card is neither running nor queued.',
  notQueued: 'The card is not queued.',
  notInReview: 'Only work that is pending review can be approved or rejected.',
  nothingToReview: 'The agent has not worked on this card yet, so there is nothing to review.',
  needsFeedback: 'To send the work back, reject it with feedback.',
  completed: 'The card is completed. Send a follow-up to reopen it.',
  notAFailure: 'An agent task fails only when its work fails or is stopped.',
  noWayBack: 'Work that has begun cannot go back to Initialized. Retry it, or archive it.',
}
export type Refusal = keyof typeof REFUSALS

export type Move = Partial<Pick<Standing, 'status' | 'queued' | 'archived'>>

const QUEUE: Move = { status: 'initialized', queued: true }

/** The action that a drop of an agent card stands for. `submit` sends a failed round's work to review as it is. */
export function meaningOfDrop(
  card: Pick<Standing, 'status' | 'rounds'>,
  to: TaskStatus,
): 'start' | 'stop' | 'approve' | 'submit' | Refusal {
  const { status } = card
  if (status === 'running') return to === 'failed' ? 'stop' : 'running'
  if (status === 'completed') return 'completed'
  if (to === 'completed') return 'approve'
  if (to === 'failed') return 'notAFailure'
  if (status === 'review') return 'needsFeedback'
  if (to === 'running') return 'start'
  if (to === 'initialized') return 'noWayBack'
  return card.rounds > 0 ? 'submit' : 'nothingToReview'
}

function manualMove(card: Standing, action: Exclude<Action, 'archive' | 'restore'>): Move | Refusal {
  const moveTo = (status: TaskStatus): Move | Refusal => {
    if (status === card.status) return 'sameColumn'
    return card.isBlocked && card.status === 'initialized' ? 'blocked' : { status }
  }
  if (typeof action === 'object') return moveTo(action.to)
  if (action === 'start') return moveTo('running')
  if (action !== 'approve' && action !== 'reject') return 'manual'
  return card.status === 'review' ? moveTo(action === 'approve' ? 'completed' : 'running') : 'notInReview'
}

function agentMove(card: Standing, action: Exclude<Action, 'archive' | 'restore'>): Move | Refusal {
  const { status, queued } = card
  if (typeof action === 'object') {
    if (action.to === status) return 'sameColumn'
    const meaning = meaningOfDrop(card, action.to)
    if (meaning === 'submit') return { status: 'review', queued: false }
    return meaning === 'start' || meaning === 'stop' || meaning === 'approve' ? agentMove(card, meaning) : meaning
  }
  switch (action) {
    case 'start':
      if (status === 'review') return 'needsFeedback'
      return status === 'running' || status === 'completed' ? status : QUEUE
    case 'follow-up':
      return status === 'running' ? {} : QUEUE
    case 'stop':
      if (queued) return { queued: false }
      return status === 'running' ? { status: 'failed' } : 'notRunning'
    case 'approve':
      return status === 'review' ? { status: 'completed' } : 'notInReview'
    case 'reject':
      return status === 'review' ? QUEUE : 'notInReview'
    case 'begin':
      if (!queued) return 'notQueued'
      return card.isBlocked ? 'blocked' : { status: 'running', queued: false }
    case 'finish':
      return status === 'running' ? { status: 'review' } : 'notRunning'
    case 'fail':
      return status === 'running' || queued ? { status: 'failed', queued: false } : 'notRunning'
  }
}

/** What `action` changes of the card's standing, or why it is refused. */
export function transition(card: Standing, action: Action): Move | Refusal {
  if (action === 'restore') return card.archived ? { archived: false } : 'notArchived'
  if (card.archived) return 'archived'
  if (action === 'archive') return isWorking(card) ? 'running' : { archived: true, queued: false }
  return card.kind === 'manual' ? manualMove(card, action) : agentMove(card, action)
}

export const isWorking = ({ kind, status }: Pick<TaskCard, 'kind' | 'status'>): boolean =>
  kind === 'agent' && status === 'running'

export const isUnmerged = ({ status, branch }: { status: TaskStatus; branch?: { merged?: string } }): boolean =>
  status === 'completed' && branch !== undefined && !branch.merged

/** A card that its owner stopped is no news to them. */
export function needsPerson({ archived, status, progress, failure }: TaskCard): boolean {
  if (archived) return false
  return (
    status === 'review' || progress?.waitingFor !== undefined || (failure !== undefined && failure.code !== 'stopped')
  )
}
