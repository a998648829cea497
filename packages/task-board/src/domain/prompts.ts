/** Everything that the board says to an agent. */
import type { TaskCard, TaskCheck, TaskRound } from '@dsh-works/core'
import type { LineComment } from '../api.ts'

const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n\n')
const bullets = (items: readonly string[]): string => items.map(item => `- ${item}`).join('\n')

/** The fence is longer than any run of backticks inside, so the text cannot end it. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text}\n${fence}`
}

function brief({ id, title, prompt, criteria, branch, rounds }: TaskCard, check: string): string {
  return paragraphs(
    `# Task #${id}: ${title}`,
    prompt.trim(),
    criteria.length > 0 && `## Acceptance criteria\n\n${bullets(criteria)}`,
    '## How this task is handled',
    bullets(
      [
        branch &&
          `You are in a git worktree of your own, on the branch ${branch.name}. Only edit files: the task board commits and merges, and git commands that write will fail.`,
        rounds > 1 && 'The folder may already hold work on this task from an earlier round.',
        check && `When you end your turn, the board runs this check: ${check}`,
        'A person reviews your work. End with a short account of what you changed and how you verified it.',
      ].filter((line): line is string => Boolean(line)),
    ),
  )
}

export const causeOf = ({ messages, rounds }: TaskCard): TaskRound['cause'] =>
  messages[0]?.kind ?? (rounds === 0 ? 'start' : 'continue')

const CONTINUE =
  'Your work on this task was cut off. Your files are as you left them, but a command that was running may not have finished. Look at where things stand, and carry on.'

/** `conflicts` are the files that a merge in the worktree left for the agent. */
export function roundPrompt(
  card: TaskCard,
  { check, conflicts }: { check: string; conflicts: readonly string[] },
): string {
  const prompt = paragraphs(
    !card.briefed && brief(card, check),
    ...card.messages.map(({ text }) => text),
    conflicts.length > 0 &&
      paragraphs(
        `Merging ${card.branch?.base} into your branch left conflicts in these files:`,
        bullets(conflicts),
        'Edit each so that it keeps the intent of both sides and has no conflict markers. The board completes the merge.',
        'A file without markers, such as a binary one or one that a side deleted, holds one side only; `git show MERGE_HEAD:<path>` prints the version of the base. Say in your answer what you dropped.',
      ),
  )
  return prompt || CONTINUE
}

export const conflictMessage = (base: string): string =>
  `The branch ${base} has changed since you began. Its changes are now in your worktree: make sure that your work still fits.`

/** Criteria are named only once the reviewer has ticked some: an untouched checklist says nothing. */
export function feedbackMessage(card: TaskCard, feedback: string, comments: readonly LineComment[]): string {
  const unmet = card.met.length > 0 ? card.criteria.filter(criterion => !card.met.includes(criterion)) : []
  return paragraphs(
    'The reviewer sent your work back.',
    feedback,
    ...comments.map(({ path, line, side, code, text }) =>
      paragraphs(`On ${path}, ${side === 'old' ? 'removed line' : 'line'} ${line}:`, code.trim() && fenced(code), text),
    ),
    unmet.length > 0 && `The reviewer has not accepted these criteria yet:\n\n${bullets(unmet)}`,
  )
}

export const checkMessage = ({ command, outcome, exitCode, output }: TaskCheck): string =>
  paragraphs(
    `The check ${outcome === 'timed-out' ? 'ran out of time' : `failed with exit code ${exitCode ?? 'none'}`}. Fix the cause; do not weaken the check.`,
    fenced(`$ ${command}\n${output}`),
  )
