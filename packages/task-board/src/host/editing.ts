/** Making cards and changing their fields. */
import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import { type TaskCard, type TaskFields, WorksError } from '@dsh-works/core'
import { type Context, createRedactor } from '@dsh-works/kit/host'
import { cycleMessage, findCycle } from '../domain/dependencies.ts'
import { isWorking } from '../domain/transitions.ts'
import { existingFolder } from './git/repository.ts'
import type { Tables } from './store/index.ts'

const NO_OPTIONS = { cwd: undefined, model: undefined, preset: undefined, flow: undefined }

/** Fields as they are stored: with no key in use, and with the real path of the folder unless that is `knownFolder`. */
export async function cleanFields(ctx: Context, fields: TaskFields, knownFolder?: string): Promise<TaskFields> {
  const { kind, cwd, title, prompt, criteria, dependsOn } = fields
  if (kind === 'agent' && !cwd) throw new WorksError('invalid', 'An agent task needs a working directory.')
  const texts = (await createRedactor(ctx)).withoutKeys({ title, prompt, criteria: [...new Set(criteria)] })
  const folder = cwd === undefined || cwd === knownFolder ? cwd : await existingFolder(cwd)
  return { ...NO_OPTIONS, ...fields, ...texts, dependsOn: [...new Set(dependsOn)], cwd: folder }
}

function assertReferences({ cards, images }: Tables, fields: TaskFields, before?: TaskCard): void {
  const unknown = fields.dependsOn.find(id => !before?.dependsOn.includes(id) && !cards.find(id))
  if (unknown) throw new WorksError('invalid', `There is no card #${unknown} to depend on.`)
  const lost = fields.images.find(({ id }) => !images.has(id))
  if (lost) throw new WorksError('invalid', `The image "${lost.name}" is no longer stored. Add it again.`)
}

export function createCard(tables: Tables, fields: TaskFields, event: 'created' | 'created-by-agent'): TaskCard {
  const { store, cards, history } = tables
  return store.transaction(() => {
    assertReferences(tables, fields)
    const now = new Date().toISOString()
    const card = cards.add({
      id: String(cards.lastNumber() + 1),
      uid: randomUUID(),
      revision: 1,
      ...fields,
      status: 'initialized',
      queued: false,
      archived: false,
      createdAt: now,
      updatedAt: now,
      met: [],
      messages: [],
      briefed: false,
      rounds: 0,
      durationMs: 0,
    })
    history.note(card.id, event)
    return card
  })
}

const FIELD_NAMES: Record<keyof TaskFields, string> = {
  kind: 'kind',
  title: 'title',
  prompt: 'requirements',
  criteria: 'criteria',
  images: 'images',
  dependsOn: 'prerequisites',
  cwd: 'working directory',
  model: 'model',
  preset: 'agent preset',
  flow: 'flow',
  worktree: 'worktree',
}
const BRIEF: (keyof TaskFields)[] = ['title', 'prompt', 'criteria', 'images']

/** A session keeps its folder and preset for life, and a manual card in another column has no round behind it. */
function fixedFields({ sessionId, branch, status, queued }: TaskCard): (keyof TaskFields)[] {
  if (sessionId) return ['kind', 'cwd', 'worktree', 'preset', 'flow']
  if (branch) return ['kind', 'cwd', 'worktree']
  return status === 'initialized' && !queued ? [] : ['kind']
}

export function editCard(tables: Tables, id: string, revision: number, fields: TaskFields): TaskCard {
  const { store, cards, history } = tables
  return store.durably(() =>
    cards.update(id, card => {
      if (card.revision !== revision) {
        throw new WorksError('conflict', 'The card was edited elsewhere in the meantime, so this edit was not saved.')
      }
      if (isWorking(card)) throw new WorksError('conflict', 'Stop the card to edit it, or send a follow-up.')
      const names = Object.keys(FIELD_NAMES) as (keyof TaskFields)[]
      const changed = names.filter(name => !isDeepStrictEqual(card[name], fields[name]))
      const fixed = changed.find(name => fixedFields(card).includes(name))
      if (fixed) throw new WorksError('conflict', `The ${FIELD_NAMES[fixed]} cannot change once a card has started.`)
      if (changed.length === 0) return {}

      assertReferences(tables, fields, card)
      if (changed.includes('dependsOn')) {
        const cycle = findCycle([id], each => (each === id ? fields : cards.find(each))?.dependsOn ?? [])
        if (cycle) throw new WorksError('invalid', cycleMessage(cycle.map(each => `#${each}`)))
      }
      history.note(id, 'edited', changed.map(name => FIELD_NAMES[name]).join(', '))
      return {
        ...fields,
        revision: revision + 1,
        met: card.met.filter(criterion => fields.criteria.includes(criterion)),
        briefed: card.briefed && !changed.some(name => BRIEF.includes(name)),
      }
    }),
  )
}
