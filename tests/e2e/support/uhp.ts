/** The UHP listener of a real DSH, a client for it, and a way to give each task a script of its own. */
import type { Reply, Script, ScriptedRequest } from '@dsh-works/scripted-model'
import type { UhpApi } from '@dsh-works/uhp/api'
import { expect } from 'vitest'
import { startDsh } from './host.ts'

type Step = Reply | string | Script

const plays = new Map<string, Step[]>()

/** Gives a prompt. The model answers it with `steps` in order, and then repeats the last. */
export function play(...steps: Step[]): string {
  const prompt = `Play #${plays.size}.`
  plays.set(prompt, steps)
  return prompt
}

function placeOf({ turns }: ScriptedRequest) {
  const at = turns.findLastIndex(({ role, text }) => role === 'user' && /Play #\d+\./.test(text))
  const step = turns.slice(at).filter(({ role }) => role === 'assistant').length
  return { prompt: /Play #\d+\./.exec(turns[at]?.text ?? '')?.[0], step }
}

export const followPlays: Script = request => {
  const { prompt, step } = placeOf(request)
  const steps = plays.get(prompt) ?? ['Hello.']
  const reply = steps[Math.min(step, steps.length - 1)]
  return typeof reply === 'function' ? reply(request) : reply
}

export const tool = (name: string, input: object): Reply => ({ toolCalls: [{ name, arguments: input }] })
export const bash = (command: string, more = {}) => tool('bash', { command, description: 'Run it', ...more })
export const write = (file_path: string, content: string) => tool('write', { file_path, content })
export const delegate = (prompt: string) => tool('subagent', { description: 'Help with this', prompt })
/** Says something, and then never finishes. */
export const HANG: Reply = { text: 'So far ', end: 'hang' }

/** A reply that waits until it is let through. */
export function gate(reply: Reply | string = 'Done.') {
  const { promise, resolve } = Promise.withResolvers<Reply | string>()
  return { step: () => promise, open: () => resolve(reply) }
}

const itemsOf = (response, type: string) => response.output.filter(item => item.type === type)
export const textOf = response =>
  itemsOf(response, 'message')
    .map(item => item.content[0].text)
    .join('')
export const resultsOf = response => itemsOf(response, 'function_call_output').map(item => item.output)
export const citationsOf = response => itemsOf(response, 'message').flatMap(item => item.content[0].annotations)

export async function* eventsOf(response: Response) {
  expect(response.headers.get('uhp-version')).toBe('2026-08-11')
  let rest = ''
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const blocks = (rest + text).split('\n\n')
    rest = blocks.pop()
    for (const block of blocks) if (!block.startsWith(':')) yield JSON.parse(/^data: (.*)$/m.exec(block)[1])
  }
}

/** `base` ends in `/v1`. */
export function uhpClient(base: () => string, token: string) {
  function send(method: string, path: string, body?: unknown, init: RequestInit = {}) {
    const isRaw =
      body === undefined || typeof body === 'string' || body instanceof FormData || body instanceof Uint8Array
    const headers = { authorization: `Bearer ${token}`, ...init.headers }
    return fetch(base() + path, { ...init, method, headers, body: isRaw ? body : JSON.stringify(body) })
  }

  /** The body of an answer that must be a success. */
  async function ok(...call: Parameters<typeof send>) {
    const response = await send(...call)
    const body = await response.json()
    expect(response.status, JSON.stringify(body)).toBe(200)
    return body
  }

  return {
    token,
    send,
    ok,
    get: (path: string) => ok('GET', path),
    bytes: async (path: string) => Buffer.from(await (await send('GET', path.replace(/^.*\/v1/, ''))).arrayBuffer()),
    /** The status and code of an error, such as `404 file_not_found`. */
    async refusal(...call: Parameters<typeof send>) {
      const response = await send(...call)
      expect(response.headers.get('uhp-version')).toBe('2026-08-11')
      return `${response.status} ${(await response.json()).error?.code}`
    },
    run: (input: unknown, more = {}, init?: RequestInit) => ok('POST', '/responses', { input, ...more }, init),
    stream: async (input: unknown, more = {}, init?: RequestInit) =>
      Array.fromAsync(eventsOf(await send('POST', '/responses', { input, stream: true, ...more }, init))),
    /** Makes a harness, and gives the fields that send a task to it. */
    harness: async (config: object) => ({
      metadata: { harness_id: (await ok('POST', '/harnesses', { base: 'dsh', ...config })).id },
    }),
    upload(name: string, bytes: Uint8Array | string) {
      const form = new FormData()
      form.set('file', new File([bytes], name))
      return ok('POST', '/files', form)
    },
    async ended(id: string) {
      await expect.poll(async () => (await ok('GET', `/responses/${id}`)).status).not.toBe('in_progress')
      return ok('GET', `/responses/${id}`)
    },
  }
}

export async function startUhp(options = {}) {
  const dsh = await startDsh(['uhp'], followPlays, options)
  const call = dsh.client<UhpApi>()
  const listen = async () => `${(await call('uhp.listener/get', {})).url}/v1`
  await call('uhp.listener/set', { enabled: true, host: '127.0.0.1', port: 0 })
  let base = await listen()
  const clientNamed = async (name: string) => uhpClient(() => base, (await call('uhp.tokens/create', { name })).value)
  const requestsFor = (prompt: string) => dsh.model.requests.filter(request => placeOf(request).prompt === prompt)
  const api = await clientNamed('first')
  return {
    dsh,
    call,
    api,
    clientNamed,
    /** What the model received for a prompt from `play`. */
    requestsFor,
    /** The DSH session of the latest task, as DSH lists it. */
    async lastSession() {
      const [{ sessionId }] = (await call('uhp.tasks/list', { limit: 1 })).items
      return (await dsh.callHost('session.list')).items.find(item => item.sessionId === sessionId)
    },
    get base() {
      return base
    },
    /** Starts a task in the background, and waits until the model has its request number `requests`. */
    async begin(prompt: string, more = {}, requests = 1) {
      const response = await api.run(prompt, { background: true, ...more })
      await expect.poll(() => requestsFor(prompt).length).toBeGreaterThanOrEqual(requests)
      return response
    },
    async restart(signal?: NodeJS.Signals) {
      await dsh.stop(signal)
      await dsh.start()
      base = await listen()
    },
  }
}

export type Uhp = Awaited<ReturnType<typeof startUhp>>
