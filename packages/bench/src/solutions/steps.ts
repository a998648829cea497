/** What the solutions are written with. */

export interface Step {
  name: string
  arguments: Record<string, unknown>
}

export interface Solution {
  /** Tool calls, one for each model step, made before the answer. */
  steps?: Step[]
  answer: string
}

/** By case id. The wrong solution is the plausible mistake that the case is built to catch. */
export type Solutions = Record<string, { right: Solution; wrong: Solution }>

export const json = (value: unknown): string => JSON.stringify(value, null, 2)

export const read = (path: string): Step => ({ name: 'read', arguments: { file_path: path } })

export const create = (path: string, content: string): Step => ({
  name: 'write',
  arguments: { file_path: path, content },
})

/** DSH lets a session change only a file that it has read. */
export const rewrite = (path: string, content: string): Step[] => [read(path), create(path, content)]

export const edit = (path: string, ...changes: [from: string, to: string][]): Step[] => [
  read(path),
  ...changes.map(([from, to]) => ({ name: 'edit', arguments: { file_path: path, old_string: from, new_string: to } })),
]

export const run = (command: string): Step => ({
  name: process.platform === 'win32' ? 'pwsh' : 'bash',
  arguments: { command, description: 'Run a Node script' },
})

/** Writes a throwaway script and runs it. */
export const script = (code: string): Step[] => [create('work.mjs', code), run('node work.mjs')]

/** Derives a wrong solution from a right one. */
export function swap(source: string, from: string, to: string): string {
  if (!source.includes(from)) throw new Error(`The solution does not contain: ${from}`)
  return source.replace(from, () => to)
}

/** Two solutions that report the same and differ in what they did. */
export const sameReport = (answer: string, right: Step[], wrong: Step[]): Solutions[string] => ({
  right: { steps: right, answer },
  wrong: { steps: wrong, answer },
})
