/** A task as the form holds it, and the way between that and a card's fields. */
import type { ModelRef, TaskFields, TaskImage } from '@dsh-works/core'

export interface Draft {
  kind: TaskFields['kind']
  title: string
  prompt: string
  /** One on each line. */
  criteria: string
  images: TaskImage[]
  dependsOn: string[]
  /** Undefined until the person has touched it. */
  cwd?: string
  model?: ModelRef
  preset: string
  flow: string
  worktree: boolean
}

/** What is cleared after a card is made. How to do it stays for the next one. */
export const BLANK = { title: '', prompt: '', criteria: '', images: [], dependsOn: [] } satisfies Partial<Draft>

export const NEW_DRAFT: Draft = { kind: 'agent', ...BLANK, preset: '', flow: '', worktree: true }

export const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map(line => line.trim())
    .filter(Boolean)

export function draftOf(card: TaskFields): Draft {
  const { kind, title, prompt, images, dependsOn, model, worktree, cwd = '', preset = '', flow = '' } = card
  return {
    kind,
    title,
    prompt,
    criteria: card.criteria.join('\n'),
    images,
    dependsOn,
    cwd,
    model,
    preset,
    flow,
    worktree,
  }
}

export function fieldsOf({ criteria, cwd, model, preset, flow, ...rest }: Draft): TaskFields {
  // A list pasted from Markdown brings its bullets and boxes.
  const items = linesOf(criteria).map(line => line.replace(/^(?:[-*•]\s+)?(?:\[[ x]\]\s+)?/, ''))
  const how = rest.kind === 'agent' && { model, ...(flow ? { flow } : { preset: preset || undefined }) }
  return { ...rest, ...how, criteria: items, cwd: cwd?.trim() || undefined }
}
