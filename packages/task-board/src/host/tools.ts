/** Lets a chat put a plan on the board, and read the board. No tool starts, approves or changes a card. */
import { relative, resolve, sep } from 'node:path'
import { TASK_LIMITS, TaskFields, TaskId, TaskStatus, WorksError } from '@dsh-works/core'
import { addAgentTool, homePath } from '@dsh-works/kit/host'
import * as z from 'zod'
import { cycleMessage, findCycle } from '../domain/dependencies.ts'
import type { Board } from './board.ts'
import { cleanFields, createCard } from './editing.ts'

const TASKS_PER_CALL = 50
const LISTED_CARDS = 100

const NewTask = z.strictObject({
  key: z
    .string()
    .min(1)
    .max(100)
    .optional()
    .describe('A name by which other tasks in this call can depend on this one.'),
  title: TaskFields.shape.title,
  prompt: TaskFields.shape.prompt.describe(
    'The requirements, complete in themselves: the agent that does the task cannot see this chat. Leave out for a task that a person does.',
  ),
  criteria: TaskFields.shape.criteria.describe('Acceptance criteria, which a reviewer ticks off.'),
  dependsOn: z
    .array(z.string())
    .max(TASK_LIMITS.prerequisites)
    .default([])
    .describe('What must be completed and merged first: keys of tasks in this call, or existing cards such as "#12".'),
  cwd: z.string().optional().describe("The working directory; this session's own otherwise."),
})
type NewTask = z.infer<typeof NewTask>

/** A card's own agent is in a worktree that will be removed, so what it plans belongs in that card's folder. */
function lastingFolder({ ctx, cards }: Board, cwd: string): string {
  const [folder] = relative(homePath(ctx, 'works', 'worktrees'), cwd).split(sep)
  const id = /(\d+)-[\da-f]{8}$/.exec(folder!)?.[1]
  return (id && cards.find(id)?.cwd) || cwd
}

async function createTasks(board: Board, tasks: NewTask[], sessionFolder: string | undefined): Promise<string> {
  const keyed = new Map(tasks.flatMap((task, index) => (task.key === undefined ? [] : [[task.key, index] as const])))
  if (keyed.size < tasks.filter(task => task.key).length)
    throw new WorksError('invalid', 'Two tasks have the same key.')
  const cycle = findCycle(keyed.keys(), key => tasks[keyed.get(key) ?? -1]?.dependsOn ?? [])
  if (cycle) throw new WorksError('invalid', cycleMessage(cycle))
  const unknown = tasks
    .flatMap(task => task.dependsOn)
    .find(name => !keyed.has(name) && !TaskId.safeParse(name.replace(/^#/, '')).success)
  if (unknown !== undefined)
    throw new WorksError('invalid', `"${unknown}" is neither a key in this call nor a card's number.`)

  const fields = await Promise.all(
    tasks.map(({ title, prompt, criteria, cwd }) => {
      const folder = sessionFolder ? lastingFolder(board, resolve(sessionFolder, cwd ?? '.')) : cwd
      const kind = prompt.trim() ? 'agent' : 'manual'
      return cleanFields(board.ctx, TaskFields.parse({ kind, title, prompt, criteria, cwd: folder }))
    }),
  )
  const created = board.store.durably(() => {
    const ids = new Map<number, string>()
    const idOf = (name: string) => (keyed.has(name) ? create(keyed.get(name)!) : name.replace(/^#/, ''))
    function create(index: number): string {
      if (!ids.has(index)) {
        const dependsOn = [...new Set(tasks[index]!.dependsOn.map(idOf))]
        ids.set(index, createCard(board, { ...fields[index]!, dependsOn }, 'created-by-agent').id)
      }
      return ids.get(index)!
    }
    return tasks.map((_task, index) => board.cards.get(create(index)))
  })
  const cards = created.map(({ id, title, kind, dependsOn }) => ({ id, title, kind, dependsOn }))
  return JSON.stringify({ cards, note: 'They wait in Initialized until a person starts them on the Task Board.' })
}

export function addTools(board: Board): void {
  addAgentTool(board.ctx, {
    name: 'works_task_create',
    description:
      "Adds cards to the user's Task Board, where each can run in a session of its own. Use it when the user asks for tasks or a plan on the board. All are created, or none.",
    parameters: z.strictObject({ tasks: z.array(NewTask).min(1).max(TASKS_PER_CALL) }),
    run: ({ tasks }, { agent }) => createTasks(board, tasks, agent?.session.header.cwd),
  })
  addAgentTool(board.ctx, {
    name: 'works_task_list',
    description: `Lists the cards on the user's Task Board, oldest first, ${LISTED_CARDS} at a time.`,
    parameters: z.strictObject({
      status: TaskStatus.optional(),
      search: z.string().max(200).default(''),
      offset: z.int().nonnegative().default(0),
    }),
    run: query => {
      const { total, items } = board.views.list({ ...query, only: 'all', limit: LISTED_CARDS })
      const cards = items.map(({ id, title, kind, status, queued, dependsOn, cwd }) => ({
        id,
        title,
        kind,
        status,
        queued,
        dependsOn,
        cwd,
      }))
      return JSON.stringify({ total, cards })
    },
  })
}
