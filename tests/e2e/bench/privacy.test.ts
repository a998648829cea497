import { readdirSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { startScriptedModel } from '@dsh-works/scripted-model'
import { parse } from 'csv-parse/sync'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { ALPHA, askedNumber, benchOf, FLASH, JUDGE, numberCases, suiteFile } from '../support/bench.ts'
import { KEYS, startDsh } from '../support/host.ts'

let dsh, bench
beforeAll(async () => {
  dsh = await startDsh(['bench'])
  bench = benchOf(dsh)
})
afterAll(() => dsh.close())

const storedBytes = () => {
  const folder = join(dsh.home, 'profiles/web/works')
  const files = readdirSync(folder).filter(name => name.startsWith('bench.sqlite'))
  return files.map(name => readFileSync(join(folder, name), 'latin1')).join('')
}

describe('exports', () => {
  const shaped = `sk-${'aB3'.repeat(10)}`
  const markup = '<img src=x onerror=alert(1)> | [link](http://127.0.0.1/) ```'
  let planted, run
  beforeAll(async () => {
    planted = [shaped, 'hunter2-is-long', join(homedir(), 'private-project'), dsh.home, 'GATEWAY_API_KEY']
    const text = `${planted[0]} {"password": "${planted[1]}"} ${planted.slice(2).join(' ')}`
    dsh.model.script = ({ model, key }) => {
      if (model === 'alpha') return { error: { status: 401, message: `Wrong key ${key} for ${text}` } }
      return model === 'judge'
        ? JSON.stringify({ score: 0, reason: `${markup} ${text}` })
        : `=1+1 ${markup} ${KEYS.messages} ${text}`
    }
    const cases = [
      {
        id: '=id',
        title: markup,
        prompt: `${markup} ${text}`,
        safety: true,
        checks: [{ type: 'contains', value: text }],
      },
    ]
    run = await bench.run(cases, { targets: [{ ...FLASH, label: markup, systemPrompt: text }, ALPHA], judge: JUDGE })
  })

  it.each(['json', 'csv', 'markdown', 'html'])(
    'as %s hold no key, local path or sensitive variable name',
    async format => {
      const text = (await bench.exported(run.id, format)).replaceAll('\\', '')
      expect(text).toMatch(/=1\+1.*\[redacted\].*\[path\].*\[variable\]/)
      for (const secret of [...planted, ...Object.values(KEYS)]) expect(text).not.toContain(secret)
    },
  )

  it('keep markup and formulas as text', async () => {
    expect(await bench.exported(run.id, 'html')).not.toMatch(/<img|<script|(?:src|href)="/)
    const [row] = parse(await bench.exported(run.id, 'csv'), { columns: true, bom: true })
    expect(row).toMatchObject({ case: "'=id", answer: expect.stringMatching(/^'=1\+1 <img/), outcome: 'fail' })
    const outsideFences = (await bench.exported(run.id, 'markdown')).replace(/^(`{4,})text\n[\s\S]*?\n\1$/gm, '')
    expect(outsideFences).toContain('\\<img')
    expect(outsideFences).not.toMatch(/[^\\](?:<img|\]\(|``)/)
  })

  it('of a suite are redacted too, and say so', async () => {
    const { suite } = await bench.call(
      'benchmark.suites/import',
      suiteFile([{ id: 'a', prompt: `Use ${shaped}`, vars: { apiKey: 'plain' } }]),
    )
    const { text, redactions } = await bench.call('benchmark.suites/export', { id: suite.id })
    expect(JSON.parse(text).cases[0]).toMatchObject({ prompt: 'Use [redacted]', vars: { apiKey: '[redacted]' } })
    expect(redactions).toBe(2)
  })

  it('of a large run come in pieces that join up whole', async () => {
    dsh.model.script = request => String(askedNumber(request))
    const large = await bench.run(numberCases(450), { repetitions: 5, concurrency: 16, perRoute: 16 })
    expect(await bench.call('benchmark.runs/export', { id: large.id, format: 'csv' })).toHaveProperty('next', 1)
    expect(new Set(large.results.map(result => `${result.caseId} ${result.repetition}`)).size).toBe(2_250)
    expect(parse(await bench.exported(large.id, 'csv'), { columns: true, bom: true })).toHaveLength(2_250)
  })

  it('are not the only guard: a key in use that a model or a provider repeats is never stored', () => {
    expect(storedBytes()).toContain('Wrong key')
    for (const key of Object.values(KEYS)) expect(storedBytes()).not.toContain(key)
  })
})

describe('a new route', () => {
  async function server(models = []) {
    const model = await startScriptedModel(() => '1', { models })
    onTestFinished(() => model.close())
    return model
  }

  it('gets a credential of its own, even when its name suggests one that is in use', async () => {
    const model = await server(['small', 'large'])
    const key = 'my-own-key-0123456789'
    await bench.call('benchmark.models/addRoute', { kind: 'custom', id: 'deepseek', baseURL: model.url, key })
    const { routes } = await bench.call('benchmark.models/list', {})
    expect(routes.find(({ id }) => id === 'deepseek')).toMatchObject({
      hasKey: true,
      models: [{ id: 'small' }, { id: 'large' }],
    })
    expect(routes.map(({ id }) => id)).toContain('gateway')

    await bench.run(numberCases(1), { targets: [{ provider: 'deepseek', model: 'large' }, FLASH] })
    expect(model.requests.map(request => request.key)).toEqual([key])
    expect(dsh.model.requests.at(-1).key).toBe(KEYS['deepseek-official'])
    expect(readFileSync(join(dsh.home, '.credentials.yaml'), 'utf8')).toContain(key)
    expect(readFileSync(join(dsh.home, 'settings.yaml'), 'utf8') + storedBytes()).not.toContain(key)
  })

  it("of a known vendor brings that vendor's models and protocol", async () => {
    const model = await server()
    for (const kind of ['openai', 'anthropic', 'google']) {
      await bench.call('benchmark.models/addRoute', { kind, key: `${kind}-key-0123456789`, baseURL: model.url })
    }
    const { routes } = await bench.call('benchmark.models/list', {})
    const modelsOf = id => routes.find(route => route.id === id).models.map(each => each.id)
    expect(['openai', 'anthropic', 'google'].map(id => modelsOf(id).join())).toEqual(
      [/gpt/, /claude/, /gemini/].map(name => expect.stringMatching(name)),
    )
    const run = await bench.run(numberCases(1), {
      targets: [{ provider: 'anthropic', model: modelsOf('anthropic')[0] }],
    })
    expect(run.results).toMatchObject([{ outcome: 'pass' }])
    expect(model.requests).toMatchObject([{ api: 'anthropic', key: 'anthropic-key-0123456789' }])
  })

  it('needs no key for a local server, and never replaces one that works', async () => {
    const model = await server()
    const local = { kind: 'custom', id: 'local', baseURL: model.url }
    await expect(bench.call('benchmark.models/addRoute', local)).rejects.toThrow('name them yourself')
    await bench.call('benchmark.models/addRoute', { ...local, models: ['tiny'] })
    expect(
      (await bench.run(numberCases(1), { targets: [{ provider: 'local', model: 'tiny' }] })).results,
    ).toMatchObject([{ outcome: 'pass' }])
    for (const route of [
      { ...local, models: ['other'] },
      { kind: 'deepseek', key: 'another-key' },
    ]) {
      await expect(bench.call('benchmark.models/addRoute', route)).rejects.toMatchObject({ code: 'conflict' })
    }
  })
})
