/** Cards as text. */
import { formatDuration, modelName, type TaskCard, totalTokens } from '@dsh-works/core'
import type { Client } from '@dsh-works/kit'
import type { TaskBoardApi } from '@dsh-works/task-board/api'
import { print, printJson } from '../output.ts'

export function standingOf({ status, queued, archived, progress, failure, branch }: TaskCard): string {
  if (queued) return 'queued'
  const detail = progress?.waitingFor
    ? `waits for your ${progress.waitingFor === 'approval' ? 'approval' : 'answer'}`
    : (progress?.phase ??
      failure?.code ??
      (status === 'completed' && branch && (branch.merged ? 'merged' : 'not merged')))
  return `${status}${detail ? ` (${detail})` : ''}${archived ? ', archived' : ''}`
}

export async function showCard(
  board: Client<TaskBoardApi>,
  id: string,
  { json }: { json?: boolean },
): Promise<TaskCard> {
  const card = await board('taskBoard/get', { id })
  const [lastRound] = (await board('taskBoard/rounds', { id, limit: 1 })).items
  const answer = lastRound?.answers.at(-1)
  if (json) {
    printJson({ ...card, answer })
    return card
  }
  const { branch, check, usage } = card
  const model = card.model ?? lastRound?.model
  const tokens = usage && `, ${totalTokens(usage).toLocaleString('en')} tokens`
  const facts = {
    Status: `${standingOf(card)}${card.kind === 'manual' ? ', manual' : ''}`,
    Folder: card.cwd,
    Model: model && modelName(model),
    Flow: card.flow,
    After: card.prerequisites.map(each => `#${each.id} (${each.state})`).join(', '),
    Branch: branch && `${branch.name} → ${branch.base}`,
    Worktree: branch?.gitDir && branch.path,
    Changes: branch?.diff && `${branch.diff.files} file(s), +${branch.diff.added} -${branch.diff.removed}`,
    Conflicts: branch?.conflicts?.join(', '),
    Kept: card.kept?.join(', '),
    Check: check && `${check.outcome}: ${check.command}`,
    Rounds: card.rounds > 0 && `${card.rounds}, ${formatDuration(card.durationMs)}${tokens ?? ''}`,
  }
  const sections = {
    Requirements: card.prompt.trim(),
    Criteria: card.criteria.map(each => `[${card.met.includes(each) ? 'x' : ' '}] ${each}`).join('\n'),
    Answer: answer,
    'Output of the check': check?.outcome !== 'passed' && check?.output,
    Failure: card.failure?.message,
  }
  print(`#${id} ${card.title}`)
  for (const [name, value] of Object.entries(facts)) if (value) print(`  ${name.padEnd(10)}${value}`)
  for (const [name, text] of Object.entries(sections)) if (text) print(`\n${name}\n${text.replace(/^/gm, '  ')}`)
  return card
}
