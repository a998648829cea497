/** The task board's API, scratch git repositories, and an agent that does what a card's text tells it. */
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { ScriptedRequest } from '@dsh-works/scripted-model'
import type { TaskBoardApi } from '@dsh-works/task-board/api'
import type { Dsh } from './host.ts'

export const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='

const gates = new Map<string, PromiseWithResolvers<void>>()
const gate = (name: string) => gates.get(name) ?? gates.set(name, Promise.withResolvers()).get(name)!
export const openGate = (name: string) => gate(name).resolve()

/** What the user role said since the model's last turn ended, and how many steps the model has taken since. */
export function latestRequest({ turns }: ScriptedRequest) {
  const end = turns.findLastIndex(({ role, text }) => role === 'user' && !/^<|^Current runtime/.test(text))
  const steps = turns.slice(end).filter(({ role }) => role === 'assistant').length
  return { text: turns[end].text, steps }
}

/**
 * Follows the lines of the latest request, one for each step: `RUN command`, `CALL tool {json}` and `WAIT gate`.
 * `ON words: line` counts once a later request holds those words.
 */
export async function obedientAgent(request: ScriptedRequest) {
  const { text, steps } = latestRequest(request)
  const own = text.match(/^(?:RUN|CALL|WAIT) .*/gm) ?? []
  const standing = [...request.prompt.matchAll(/^ON (.+?): (.*)/gm)].filter(
    ([line, words]) => text.includes(words) && !text.includes(line),
  )
  const [, verb, rest] = /^(\w+) (.*)/.exec([...own, ...standing.map(match => match[2])][steps] ?? '') ?? []
  const usage = { input: 100, output: 10 }
  if (verb === 'RUN')
    return { usage, toolCalls: [{ name: 'bash', arguments: { command: rest, description: 'Do the work' } }] }
  if (verb === 'CALL') {
    const [, name, json] = /^(\w+) (.*)/.exec(rest)
    return { usage, toolCalls: [{ name, arguments: JSON.parse(json) }] }
  }
  if (verb === 'WAIT') await gate(rest).promise
  return { usage, text: `Done after ${steps} step(s).` }
}

export function folderIn(parent: string) {
  const path = mkdtempSync(join(parent, 'project-'))
  const write = (files: Record<string, string>) => {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(path, name)), { recursive: true })
      writeFileSync(join(path, name), text)
    }
  }
  return {
    path,
    write,
    read: (name: string) => readFileSync(join(path, name), 'utf8'),
    has: (name: string) => existsSync(join(path, name)),
  }
}

/** A new repository on `main`, with these files in its first commit. */
export function repositoryIn(parent: string, files: Record<string, string> = { 'a.txt': 'one\ntwo\nthree\n' }) {
  const folder = folderIn(parent)
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgSign=false']
  const git = (...args: string[]) =>
    execFileSync('git', [...identity, ...args], { cwd: folder.path, encoding: 'utf8', stdio: 'pipe' }).trimEnd()
  function commit(changes: Record<string, string>) {
    folder.write(changes)
    git('add', '--all')
    git('commit', '--message', 'Change by hand')
  }
  git('init', '--initial-branch=main')
  commit(files)
  return { ...folder, git, commit }
}

export function boardOf(dsh: Dsh) {
  const client = dsh.client<TaskBoardApi>()
  const call = (method, request = {}) => client(`taskBoard/${method}`, request)
  const get = ({ id }) => call('get', { id })

  async function until(card, isReached) {
    for (let cursor; ;) {
      ;({ cursor } = await call('watch', { cursor }))
      const now = await get(card)
      if (isReached(now)) return now
    }
  }

  const settled = card => until(card, ({ status, queued }) => status !== 'running' && !queued)
  const create = (place, prompt, fields = {}) =>
    call('create', { kind: 'agent', title: 'Change things', cwd: place.path, prompt, ...fields })

  return {
    call,
    get,
    until,
    settled,
    create,
    start: (place, prompt, fields = {}) => create(place, prompt, { start: true, ...fields }),
    /** Creates a card, starts it and waits for the end of its round. */
    run: async (place, prompt, fields = {}) => settled(await create(place, prompt, { start: true, ...fields })),
    act: (method, { id }, more = {}) => call(method, { id, ...more }),
    rounds: async ({ id }) => (await call('rounds', { id })).items.reverse(),
    events: async ({ id }) => (await call('log', { id })).items.map(({ event }) => event).reverse(),
    /** What the model received for this card. */
    requests: ({ id }) => dsh.model.requests.filter(({ prompt }) => prompt.includes(`# Task #${id}:`)),
    async clear() {
      await call('configure', {})
      for (const only of ['all', 'archived']) {
        for (const { id } of (await call('list', { only })).items) await call('delete', { id, discard: true })
      }
    },
    async configure(place, settings) {
      const { revision } = await call('repository', { cwd: place.path })
      return call('saveRepository', { cwd: place.path, revision, settings })
    },
  }
}
