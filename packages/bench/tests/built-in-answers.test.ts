/** Works out expected answers afresh. Cases whose solutions compute or run code are covered by running those. */
import { runInNewContext } from 'node:vm'
import { expect, it } from 'vitest'
import { checkText } from '../src/domain/checks/text.ts'
import { builtInSuites } from '../src/suites/index.ts'

function open(id: string) {
  const { prompt, checks, agent } = Object.values(builtInSuites)
    .flatMap(suite => suite.cases)
    .find(candidate => candidate.id === id)!
  const file = (path: string) => agent!.files![path]!
  return {
    prompt,
    file,
    json: <Shape>(path: string) => JSON.parse(file(path)) as Shape,
    accepts(answer: unknown) {
      const text = typeof answer === 'string' ? answer : JSON.stringify(answer)
      for (const check of checks) {
        if (check.type === 'file' || check.type === 'command' || check.type === 'tool-call') throw new Error(check.type)
        expect(checkText(check, text), text).toMatchObject({ status: 'pass' })
      }
    },
  }
}

it('print-run', () => {
  let packs = 0
  while (packs * 250 * 0.92 < 173 * Math.ceil(46 / 4)) packs++
  open('print-run').accepts(((5 + (packs - 5) * 0.85) * 18.4 * 1.05 + 35).toFixed(2))
})

it('night-jobs', () => {
  const orders = (jobs: string[]): string[][] =>
    jobs.length === 0 ? [[]] : jobs.flatMap((job, at) => orders(jobs.toSpliced(at, 1)).map(rest => [job, ...rest]))
  const possible = orders(['backup', 'index', 'mail', 'purge', 'report', 'sync']).filter(order => {
    const between = (a: string, b: string) => Math.abs(order.indexOf(a) - order.indexOf(b)) - 1
    const notes = [
      order.indexOf('report') < order.indexOf('backup'),
      between('sync', 'mail') === 2,
      between('sync', 'index') === 1,
      between('index', 'mail') >= 1,
      between('report', 'backup') === 1,
      between('index', 'backup') === 2,
      between('sync', 'purge') === 1,
    ]
    return notes.filter(holds => !holds).length === 1
  })
  expect(possible).toHaveLength(3)
  for (const order of possible) open('night-jobs').accepts(order[3])
})

it('trace-queue', () => {
  const { prompt, accepts } = open('trace-queue')
  accepts(runInNewContext(/```js(.*)```/s.exec(prompt)![1]!, { console: { log: String } }))
})

it('ticket-clock', () => {
  // Minutes from the start of Thursday.
  const at = (day: number, hour: number, minute = 0) => (day * 24 + hour) * 60 + minute
  const shifts = [0, 3, 4].flatMap(day => [
    [at(day, 9), at(day, 12)],
    [at(day, 13, 30), at(day, day === 3 ? 17 : 18)],
  ])
  const running = [
    [at(0, 16, 40), at(3, 11, 15)],
    [at(3, 14, 20), at(4, 10, 5)],
    [at(4, 12, 40), at(4, 14, 45)],
  ]
  const within = (spans: number[][], minute: number) => spans.some(([from, to]) => from! <= minute && minute < to!)
  const minutes = Array.from({ length: at(5, 0) }, (_, minute) => minute)
  open('ticket-clock').accepts(minutes.filter(minute => within(shifts, minute) && within(running, minute)).length)
})

it('effective-settings', () => {
  type Values = Record<string, number | string[] | null>
  const { json, accepts } = open('effective-settings')
  const profile = (name: string) => json<{ extends?: string[]; set: Values; lock?: string[] }>(`profiles/${name}.json`)
  const values: Values = {}
  const locked: string[] = []
  const applied = new Set<string>()
  function set(changes: Values) {
    for (const [written, value] of Object.entries(changes)) {
      const name = written.replace(/^[+-]/, '')
      const [list, items] = [values[name], value] as [string[], string[]]
      if (locked.includes(name)) continue
      if (written.startsWith('+')) values[name] = [...list, ...items]
      else if (written.startsWith('-')) values[name] = list.filter(item => !items.includes(item))
      else values[name] = value ?? profile('base').set[name]!
    }
  }
  function apply(name: string) {
    if (applied.has(name)) return
    applied.add(name)
    profile(name).extends?.forEach(apply)
    set(profile(name).set)
    locked.push(...(profile(name).lock ?? []))
  }
  apply(json<{ 'export-worker': { north: string } }>('deploy/services.json')['export-worker'].north)
  for (const entry of json<{ service: string; region: string; enabled?: false; set: Values }[]>(
    'deploy/overrides.json',
  )) {
    const matches = ['*', 'export-worker'].includes(entry.service) && ['*', 'north'].includes(entry.region)
    if (matches && entry.enabled !== false) set(entry.set)
  }
  accepts(values)
})

it('advisory-reach', () => {
  const { json, accepts } = open('advisory-reach')
  const installed = json<Record<string, { version: string; needs: string[] }>>('installed.json')
  const find = (from: string[], name: string): string =>
    installed[[...from, name].join('>')] ? [...from, name].join('>') : find(from.slice(0, -1), name)
  function isAffected(place: string) {
    const [major, minor, patch] = installed[place]!.version.split('.').map(Number)
    const version = major! * 10_000 + minor! * 100 + patch!
    const mended = version >= 20_804 && version < 20_900
    return place.endsWith('unpackr') && ((version >= 20_300 && version < 21_001 && !mended) || version === 30_000)
  }
  const affected = json<{ production: string[] }>('project.json').production.filter(name => {
    const reached = new Set([name])
    for (const place of reached) for (const need of installed[place]!.needs) reached.add(find(place.split('>'), need))
    return [...reached].some(isAffected)
  })
  accepts({ affected })
})

it('first-failure', () => {
  const { file, accepts } = open('first-failure')
  const clocks: Record<string, (stamp: string) => number> = {
    gateway: stamp => Date.parse(stamp),
    orders: stamp => Date.parse(`${stamp}+02:00`) + 55_000,
    stock: stamp => Number(stamp) - 95_000,
  }
  const events = Object.entries(clocks)
    .flatMap(([host, clock]) =>
      file(`logs/${host}.log`)
        .trim()
        .split('\n')
        .map(line => ({ line, at: clock(line.split(' ')[0]!), id: line.split(' ')[3] })),
    )
    .sort((a, b) => a.at - b.at)
  const probes = events.filter(({ line }) => line.includes('probe')).map(({ id }) => id)
  const failure = events.find(({ line, id }) => line.includes('ERROR') && !probes.includes(id))!
  const change = events.findLast(({ line, at }) => line.includes('applied') && at < failure.at)!
  accepts({ request: failure.id, time: new Date(failure.at).toISOString().slice(11, 19), change: change.id })
})
