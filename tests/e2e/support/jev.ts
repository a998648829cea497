/** Jev in real DSH, with a loopback judge, and sessions that are driven as the web UI drives them. */
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { JevApi } from '@dsh-works/jev/api'
import { expect } from 'vitest'
import { type Dsh, startDsh } from './host.ts'
import { respond, sensibly, startJudge } from './jev-judge.ts'

export const JUDGE_KEY = 'judge-key-0123456789'

export const tool = (name, input) => ({ toolCalls: [{ name, arguments: input }] })
export const bash = (command, more = {}) => tool('bash', { command, description: 'Run a command', ...more })
/** A step that changes nothing and starts no process. */
export const idleStep = number => tool('todo_write', { todos: [{ content: `Item ${number}`, status: 'pending' }] })

/** A model that gives these replies in turn, and then says that it is done. */
export const inTurn =
  (...replies) =>
  ({ step }) =>
    replies[step] ?? 'Done.'

export const toolResults = request => request.turns.filter(({ role }) => role === 'tool').map(({ text }) => text)

export function jevOf(dsh: Dsh) {
  const call = dsh.client<JevApi>()
  const update = async changes =>
    call('jev.settings/update', { ...changes, revision: (await call('jev.settings/get', {})).revision })

  /** A session in a folder of its own, which holds `files`. */
  async function open(files = {}, options = {}) {
    const cwd = mkdtempSync(join(dsh.folder, 'project-'))
    for (const [name, content] of Object.entries({ '.git/HEAD': '', ...files })) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true })
      writeFileSync(join(cwd, name), content)
    }
    const { sessionId } = await dsh.callHost('session.create', { cwd, ...options })
    // An untitled session would ask the model for a title.
    await dsh.callHost('session.rename', { sessionId, title: 'Test' })
    const events = async () =>
      (await dsh.callHost('session.history', { sessionId, maxMessages: 1 })).events.map(({ event }) => event)
    const lastEnded = async () =>
      Math.max(0, ...(await events()).map(({ type, data }) => (data.turn ?? 0) - (type === 'turn/end' ? 0 : 1)))
    const send = (text, mode = 'queue') =>
      dsh.callHost('session.prompt', { sessionId, mode, content: [{ type: 'text', text }] })
    function ended(turn) {
      let seen = dsh.model.requests.length
      // Reading the history costs DSH more than a step does, so it is not read while the model is being called.
      const whenQuiet = () => (seen === (seen = dsh.model.requests.length) ? lastEnded() : 0)
      return expect.poll(whenQuiet, { interval: 60, timeout: 200_000 }).toBeGreaterThanOrEqual(turn)
    }
    const entries = async () => (await call('jev.ledger/list', { sessionId })).items.toReversed()
    return {
      sessionId,
      cwd,
      events,
      send,
      ended,
      entries,
      /** Each entry as "outcome code", the oldest first. */
      notes: async () => (await entries()).map(({ outcome, note }) => `${outcome} ${note.code}`),
      /** Runs one turn, and gives the last request that the model got. */
      async run(text) {
        const turn = (await lastEnded()) + 1
        await send(text)
        await ended(turn)
        return dsh.model.requests.at(-1)
      },
    }
  }

  return { call, update, open }
}

export async function startJev(plugins = ['jev'], options = {}) {
  const [dsh, judge] = await Promise.all([startDsh(plugins, undefined, options), startJudge()])
  const jev = jevOf(dsh)
  const initial = await jev.call('jev.settings/get', {})
  await jev.call('jev.judge/setKey', { backEnd: 'jev', key: JUDGE_KEY })
  let version = 0

  /**
   * Starts a test afresh, with one feature on, observing, off, or on with the judge `down`. The deadline is long, so
   * that a busy machine does not miss it, and the model's name is new, so that nothing is cached.
   */
  async function use(feature, mode, { script = inTurn(), decide = sensibly, options = {}, ...changes } = {}) {
    const chosen = feature && {
      [feature]: { ...initial.features[feature], ...options, mode: mode === 'down' ? 'on' : mode },
    }
    await jev.update({
      judge: { backEnd: 'jev', endpoint: judge.url, model: `jev-${++version}` },
      ...changes,
      limits: { ...initial.limits, deadlineMs: 30_000, chatDeadlineMs: 30_000, ...changes.limits },
      features: { ...initial.features, ...chosen, ...changes.features },
    })
    Object.assign(judge, { decide, requests: [], fault: mode === 'down' ? respond(503, '{}') : undefined })
    dsh.model.script = script
    dsh.model.requests.length = 0
  }

  async function close() {
    judge.close()
    await dsh.close()
  }
  return { ...jev, dsh, judge, model: dsh.model, initial, use, close }
}

export const MODES = ['on', 'observe', 'off', 'down']

/** What the ledger must hold for a feature whose one action is `code`, and that Off sent nothing. */
export async function expectLedger(jev, session, mode, code) {
  const expected = { on: `acted ${code}`, observe: `observed ${code}`, down: 'failed no-answer' }[mode]
  if (expected) return expect.poll(session.notes).toContain(expected)
  expect(await session.notes()).toEqual([])
  expect(jev.judge.requests).toEqual([])
}
