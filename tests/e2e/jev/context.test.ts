/** The features that shape what the model reads: skills, files and logs. */
import { readFileSync } from 'node:fs'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { bash, expectLedger, idleStep, inTurn, MODES, startJev, tool, toolResults } from '../support/jev.ts'

let jev
beforeAll(async () => {
  jev = await startJev()
})
afterAll(() => jev.close())

const range = count => Array.from({ length: count }, (_, index) => index)
const savedFile = text => readFileSync(/stored at: (\S+)\. /.exec(text)[1], 'utf8')

describe('skill selection', () => {
  const files = Object.fromEntries(
    range(12).map(n => [
      `.dsh/skills/skill-${n}/SKILL.md`,
      `---\nname: skill-${n}\ndescription: Summary ${n} of a skill\n---\nBODY-${n}\n`,
    ]),
  )
  const decide = ({ text }, { request }) => {
    const number = Number(/skill-(\d+)/.exec(text)?.[1] ?? 0)
    return (request.includes('low') ? 12 - number : number) / 6
  }
  const listed = text => Array.from(text.matchAll(/^- `skill-(\d+)`/gm), match => Number(match[1]))

  it.each(MODES)('%s', async mode => {
    await jev.use('skills', mode, { decide, script: inTurn(idleStep(1), tool('skill', { name: 'skill-0' })) })
    const session = await jev.open(files)
    const request = await session.run('Write the report')
    if (mode === 'on') expect(listed(request.prompt)).toEqual([11, 10, 9, 8, 7])
    else expect(listed(request.prompt)).toHaveLength(12)
    expect(toolResults(request)[1]).toContain('BODY-0')
    expect(request.tools.includes('works_skill_catalog')).toBe(mode === 'on' || mode === 'down')
    await expectLedger(jev, session, mode, 'shortlisted')
    expect(jev.judge.requests).toHaveLength(mode === 'off' ? 0 : 1)
    expect(JSON.stringify(jev.judge.requests)).not.toContain('BODY')
  })

  it('keeps the full list one call away, follows a new request, and always shows a skill that the user names', async () => {
    await jev.use('skills', 'on', { decide, script: inTurn(tool('works_skill_catalog', {})) })
    const session = await jev.open(files)
    expect(listed(toolResults(await session.run('Write the report'))[0])).toHaveLength(12)
    expect(listed((await session.run('Once more')).prompt)).toHaveLength(5)
    expect(listed((await session.run('Aim low, and use skill-9')).prompt).slice(5)).toEqual([9, 0, 1, 2, 3])
    expect(await session.notes()).toEqual(['acted shortlisted', 'left same-shortlist', 'acted shortlisted'])
  })

  it('does not lose a message when the user stops the turn while the judge is thinking', async () => {
    await jev.use('skills', 'on', { decide: () => new Promise(() => {}) })
    const session = await jev.open(files)
    await session.send('First words')
    await expect.poll(() => jev.judge.requests.length).toBe(1)
    await jev.dsh.callHost('session.cancel', { sessionId: session.sessionId })
    await session.ended(1)
    jev.judge.decide = decide
    expect((await session.run('Second words')).prompt.match(/\w+ words/g)).toEqual(['First words', 'Second words'])
  })
})

describe('file ranking', () => {
  const filesOf = count => Object.fromEntries(range(count).map(n => [`src/file-${n}.ts`, `CONTENT-${n}`]))
  const decide = ({ text }) => Number(/file-(\d+)/.exec(text)[1]) / 2_000
  const script = inTurn(tool('glob', { pattern: '*.ts' }))
  const paths = text => text.match(/^src\/file-\d+\.ts$/gm)

  it.each(MODES)('%s', async mode => {
    await jev.use('files', mode, {
      script,
      decide: ({ text }) => (text.includes('file-3.') ? 0.9 : text.includes('file-6.') ? 0.8 : 0.1),
    })
    const session = await jev.open(filesOf(8))
    const [result] = toolResults(await session.run('Find the login code'))
    expect(paths(result).toSorted()).toEqual(Object.keys(filesOf(8)))
    expect(result.includes('relevance')).toBe(mode === 'on')
    if (mode === 'on') expect(paths(result).slice(0, 2)).toEqual(['src/file-3.ts', 'src/file-6.ts'])
    else expect(result).toBe(paths(result).join('\n'))
    await expectLedger(jev, session, mode, 'ranked')
    expect(JSON.stringify(jev.judge.requests)).not.toContain('CONTENT')
  })

  it('ranks 1,000 paths in a few requests, and loses none of 1,050', async () => {
    await jev.use('files', 'on', { script, decide })
    const [result] = toolResults(await (await jev.open(filesOf(1_050))).run('Find the login code'))
    const all = paths(savedFile(result))
    expect(all.toSorted()).toEqual(Object.keys(filesOf(1_050)).sort())
    expect(paths(result)).toEqual(all.slice(0, 100))
    const numbers = all.slice(0, 1_000).map(path => Number(/\d+/.exec(path)))
    expect(numbers).toEqual(numbers.toSorted((a, b) => b - a))
    expect(jev.judge.requests.map(({ questions }) => questions.length)).toEqual([250, 250, 250, 250])
  })
})

describe('long-log admission', () => {
  const noise = (from, count) => range(count).map(n => `Downloading package-${from + n} from the registry (${n} kB)`)
  const log = [
    ...noise(0, 3_000),
    'linker: error: symbol frobnicate is undefined',
    ...noise(3_000, 3_000),
    'Stopping.',
  ].join('\n')
  const files = { 'build.log': log, 'build.sh': 'cat build.log; echo "see above" >&2; exit 3' }
  const script = inTurn(bash('sh build.sh'))

  it.each(MODES)('%s', async mode => {
    await jev.use('longLogs', mode, { script, decide: () => 0.1 })
    const session = await jev.open(files)
    const [result] = toolResults(await session.run('Build it'))
    // The error is in the part of the output that DSH had already cut. A judge is not needed to find it.
    const folds = mode === 'on' || mode === 'down'
    expect(result.includes('symbol frobnicate is undefined')).toBe(folds)
    expect(result.length < 1_000).toBe(folds)
    await expectLedger(jev, session, folds ? 'on' : mode, 'folded')
    if (!folds) return
    expect(result).toMatch(/\[… lines 1-3000 folded\]\nlinker: [^]*\[stderr\]\nsee above\n\[exit code: 3\]$/)
    expect(savedFile(result)).toBe(`${log}\n[stderr]\nsee above\n`)
    expect((await session.entries())[0].savedBytes).toBe(50_000 - Buffer.byteLength(result))
  })

  it('works with no judge, on a background job, and in the minimal preset', async () => {
    const script = ({ step, turns }) =>
      [
        () => bash('head -c 20000 build.log > part; sh -c "cat part"', { run_in_background: true }),
        () => tool('job_output', { job_id: /job (\S+)/.exec(toolResults({ turns })[0])[1], wait: true }),
      ][step]?.() ?? 'Done.'
    await jev.use('longLogs', 'on', { script, judge: { backEnd: 'none' } })
    expect(toolResults(await (await jev.open(files)).run('Build it'))[1]).toMatch(
      /^\[Folded log[^]{0,600}\n\[status: completed.*\]$/,
    )

    jev.model.script = inTurn(tool('bash', { command: 'sh -c "head -c 12000 build.log; echo; exit 4"' }))
    const [result] = toolResults(await (await jev.open(files, { agentPreset: 'minimal' })).run('Build it'))
    expect(result).toMatch(/^\[Folded log[^]{0,600}\[exit code: 4\]$/)
    expect(jev.judge.requests).toEqual([])
  })

  it('leaves alone a file that the agent asked to read', async () => {
    await jev.use('longLogs', 'on', { script: inTurn(bash('head -n 300 build.log')) })
    expect(toolResults(await (await jev.open(files)).run('Read it'))[0].trim()).toBe(noise(0, 300).join('\n'))
  })
})

describe('test-log admission', () => {
  const files = {
    'cart.test.cjs': `const { test } = require('node:test')
      for (let n = 0; n < 300; n++) test('routine check ' + n, () => {})
      test('applies the spring coupon', () => {})
      test('waits for the bank', () => new Promise(done => setTimeout(done, 320)))
      test('adds up the cart', () => require('node:assert').deepStrictEqual({ total: 41 }, { total: 42 }))`,
  }
  const script = inTurn(bash(`"${process.execPath}" --test-reporter spec cart.test.cjs`))

  it.each(MODES)('%s', async mode => {
    await jev.use('testLogs', mode, { script, decide: () => 0.1 })
    const session = await jev.open(files)
    const [result] = toolResults(await session.run('Does "applies the spring coupon" pass?'))
    const kept = [
      '✔ applies the spring coupon',
      '✔ waits for the bank',
      '✖ adds up the cart',
      'total: 41',
      'total: 42',
      'pass 302',
      'fail 1',
    ]
    for (const text of kept) expect(result).toContain(text)
    expect(result).toMatch(/\[exit code: 1\]$/)
    const folds = mode === 'on' || mode === 'down'
    if (folds) expect(result.split('routine check').length).toBeLessThan(20)
    else expect(result.match(/routine check/g)).toHaveLength(300)
    await expectLedger(jev, session, folds ? 'on' : mode, 'folded')
  })

  it('keeps the passes when the judge says that the task needs them', async () => {
    await jev.use('testLogs', 'on', { script, decide: ({ text }) => (text.includes('routine check') ? 0.9 : 0) })
    const [result] = toolResults(await (await jev.open(files)).run('List every test that passes'))
    expect(result.match(/routine check/g)).toHaveLength(300)
  })
})
