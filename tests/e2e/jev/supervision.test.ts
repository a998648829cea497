/** The features that speak to an agent: drift, completion, goals, instructions, interjections and findings. */
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { bash, expectLedger, idleStep, inTurn, MODES, startJev, tool, toolResults } from '../support/jev.ts'

let jev
beforeAll(async () => {
  jev = await startJev()
})
afterAll(() => jev.close())

const times = (text, part) => text.split(part).length - 1

/** Goes on for `steps` steps, and then until a check in the background has been written down. */
const untilJudged =
  (session, mode, steps, reply = idleStep) =>
  async ({ step }) =>
    step < steps || (mode !== 'off' && (await session.notes()).length === 0) ? reply(step) : 'Done.'

describe('drift reminders', () => {
  it.each(MODES)('%s', async mode => {
    await jev.use('drift', mode, { decide: () => 'drifting' })
    const session = await jev.open()
    jev.model.script = untilJudged(session, mode, 8)
    const { prompt } = await session.run('Fix the login form')
    expect(times(prompt, 'automatic progress check')).toBe(mode === 'on' ? 1 : 0)
    expect(times(prompt, 'Fix the login form')).toBe(mode === 'on' ? 2 : 1)
    await expectLedger(jev, session, mode, 'drift-reminder')
    if (mode !== 'off') expect(jev.judge.requests[0].state.steps.match(/\[step /g)).toHaveLength(6)
  })

  it('reminds once in a turn, however long it goes on', async () => {
    const script = ({ step, prompt }) => (step < 6 || !prompt.includes('progress check') ? idleStep(step) : 'Done.')
    await jev.use('drift', 'on', { decide: () => 'stuck', script, options: { everySteps: 1 } })
    expect(times((await (await jev.open()).run('Fix the login form')).prompt, 'progress check')).toBe(1)
    expect(jev.judge.requests).toHaveLength(1)
  })

  it('never waits for the judge, and does not carry a late reminder into the next turn', async () => {
    const verdict = Promise.withResolvers()
    await jev.use('drift', 'on', {
      decide: () => verdict.promise,
      script: ({ step }) => (step < 8 ? idleStep(step) : 'Done.'),
    })
    const session = await jev.open()
    await session.run('Fix the login form')
    verdict.resolve('drifting')
    await expect.poll(session.notes).toEqual(['left too-late'])
    expect((await session.run('Thanks')).prompt).not.toContain('progress check')
  })
})

describe('completion checks', () => {
  const decide = ({ options }) => (options.includes('omission') ? 'omission' : 'part-2')
  const REQUEST = 'Fix the parser. Then update the changelog.'

  it.each(MODES)('%s', async mode => {
    await jev.use('completion', mode, { decide, script: inTurn(bash('echo parser-fixed'), 'All done.') })
    const session = await jev.open()
    const { prompt } = await session.run(REQUEST)
    // The judge would find fault again, but one more attempt is all that is asked for.
    expect(jev.model.requests).toHaveLength(mode === 'on' ? 3 : 2)
    expect(prompt.includes('most likely this: "Then update the changelog."')).toBe(mode === 'on')
    await expectLedger(jev, session, mode, 'another-attempt')
    if (mode === 'off') return
    expect(jev.judge.requests.map(({ state }) => state)).toEqual([
      { request: REQUEST, final_answer: 'All done.', steps: expect.stringContaining('Result: parser-fixed') },
    ])
  })

  it.each([['complete'], ['needs-user'], [['omission', 0.5]]])('lets the turn end on %j', async verdict => {
    await jev.use('completion', 'on', { decide: () => verdict })
    await (await jev.open()).run('Fix the parser.')
    expect([jev.judge.requests.length, jev.model.requests.length]).toEqual([1, 1])
  })

  it('has the request in its evidence after 1,000 messages', async () => {
    // A call of an unknown tool gets its result without DSH waiting for the disk.
    const toolCalls = Array.from({ length: 100 }, (_, number) => ({ name: 'look', arguments: { number } }))
    const many = { toolCalls, text: 'Looking. '.repeat(1_000) }
    const asked = Promise.withResolvers()
    const decide = () => {
      asked.resolve()
      return 'complete'
    }
    await jev.use('completion', 'on', { decide, script: ({ step }) => (step < 10 ? many : 'All done.') })
    const session = await jev.open()
    await session.send(REQUEST)
    await asked.promise
    await session.ended(1)
    expect(jev.model.requests.at(-1).turns.length).toBeGreaterThan(1_000)
    const [{ state, raw }] = jev.judge.requests
    expect(state).toMatchObject({ request: REQUEST, final_answer: 'All done.' })
    expect(Buffer.byteLength(raw)).toBeLessThan(48_000)
  })
})

describe('goal supervision', () => {
  const phaseOf = async ({ sessionId }) =>
    (await jev.dsh.callHost('session.history', { sessionId })).projections.values.goal.goal.phase
  const start = ({ sessionId }, maxGoalRounds) =>
    jev.dsh.callHost('goal.create', { sessionId, objective: 'Make the build green', maxGoalRounds })

  it.each(MODES)('rounds without progress, %s', async mode => {
    await jev.use('goals', mode, { decide: () => 'no-progress', script: () => 'Still thinking.' })
    const session = await jev.open()
    await start(session, 5)
    await expect.poll(() => phaseOf(session)).toBe(mode === 'on' ? 'paused' : 'blocked')
    expect(jev.model.requests).toHaveLength(mode === 'on' ? 3 : 5)
    await expectLedger(jev, session, mode, 'goal-paused')
  })

  it('starts counting again after a round with progress', async () => {
    await jev.use('goals', 'on', {
      decide: () => (jev.judge.requests.length === 3 ? 'progress' : 'no-progress'),
      script: () => 'Hm.',
    })
    const session = await jev.open()
    await start(session, 9)
    await expect.poll(() => phaseOf(session)).toBe('paused')
    expect(jev.model.requests).toHaveLength(6)
  })

  it.each(MODES)('a claim of completion, %s', async mode => {
    await jev.use('goals', mode, { decide: () => 'unsupported' })
    const session = await jev.open()
    const goal = Promise.withResolvers()
    jev.model.script = async request => {
      const { id, revision } = (await goal.promise).ref
      const isAccepted = request.step > 0 && !toolResults(request).at(-1).includes('stays active')
      return isAccepted ? 'Done.' : tool('update_goal', { goal_id: id, revision, action: 'complete' })
    }
    goal.resolve(start(session, 2))
    await session.ended(1)
    // A judge that never agrees does not hold the goal for ever.
    expect(await phaseOf(session)).toBe('complete')
    expect(times(toolResults(jev.model.requests.at(-1)).join(), 'The goal stays active')).toBe(mode === 'on' ? 2 : 0)
    await expectLedger(jev, session, mode, 'completion-refused')
  })
})

describe('instruction guidance', () => {
  const files = { 'AGENTS.md': '# Rules\n\n- Use pnpm, never yarn.\n- Keep commits small.\n' }
  const reply = step => (step === 0 ? bash('echo yarn add left-pad') : idleStep(step))

  it.each(MODES)('%s', async mode => {
    await jev.use('instructions', mode, { decide: ({ text }) => (text.includes('never yarn') ? 0.95 : 0.02) })
    const session = await jev.open(files)
    jev.model.script = untilJudged(session, mode, 4, reply)
    const request = await session.run('Add a padding library.')
    expect(toolResults(request)[0]).toContain('yarn add left-pad')
    await expectLedger(jev, session, mode, 'rule-reminder')
    expect(times(request.prompt, '- From AGENTS.md: "Use pnpm, never yarn."')).toBe(mode === 'on' ? 1 : 0)
    if (mode === 'off') return
    const [{ state, questions }] = jev.judge.requests
    expect(state.actions).toContain('yarn add')
    expect(questions.map(({ text }) => text.replace(/.*\? /, ''))).toEqual([
      'From the user: Add a padding library.',
      'From AGENTS.md: Use pnpm, never yarn.',
      'From AGENTS.md: Keep commits small.',
    ])
  })

  it("quotes the user's own instruction", async () => {
    await jev.use('instructions', 'on', { decide: ({ text }) => (text.includes('Install nothing') ? 0.95 : 0.02) })
    const session = await jev.open()
    jev.model.script = ({ step, prompt }) => (prompt.includes('automatic check') ? 'Sorry.' : reply(step))
    expect((await session.run('Pad the names. Install nothing.')).prompt).toContain('From the user: "Install nothing."')
  })
})

describe('interjection routing', () => {
  const decide = (_, { new_message }) => (new_message.startsWith('FIX') ? 'correction' : 'later')

  /** Sends the messages while the model writes its first reply, and gives the new ones of each request. */
  async function deliveries(session, first, messages, turns) {
    jev.model.script = async ({ step }) => {
      if (step > 0) return 'Done.'
      for (const [text, mode] of messages) await session.send(text, mode)
      return first
    }
    await session.send('Start')
    await session.ended(turns)
    const seen = jev.model.requests.map(({ prompt }) => prompt.match(/(?:FIX|ASK)-\d/g) ?? [])
    return seen.map((all, index) => all.slice(seen[index - 1]?.length ?? 0))
  }

  it.each(MODES)('%s', async mode => {
    await jev.use('interjections', mode, { decide })
    const session = await jev.open()
    const messages = [['FIX-1'], ['ASK-2'], ['ASK-3', 'steer'], ['FIX-4', 'steer'], ['FIX-5'], ['ASK-6']]
    expect(await deliveries(session, idleStep(0), messages, mode === 'on' ? 4 : 5)).toEqual(
      mode === 'on'
        ? [[], ['FIX-1', 'FIX-4', 'FIX-5'], ['ASK-2'], ['ASK-3'], ['ASK-6']]
        : [[], ['ASK-3', 'FIX-4'], ['FIX-1'], ['ASK-2'], ['FIX-5'], ['ASK-6']],
    )
    await expectLedger(jev, session, mode, 'to-later-turn')
  })

  it('brings a correction into a turn that was about to end', async () => {
    await jev.use('interjections', 'on', { decide })
    const session = await jev.open()
    expect(await deliveries(session, 'Finished.', [['ASK-1'], ['FIX-2']], 2)).toEqual([[], ['FIX-2'], ['ASK-1']])
    expect((await session.notes()).toSorted()).toEqual(['acted to-next-step', 'left right-queue'])
  })

  it('lets DSH load a skill that a correction invokes', async () => {
    await jev.use('interjections', 'on', { decide })
    const session = await jev.open({ '.dsh/skills/tidy/SKILL.md': '---\nname: tidy\ndescription: Tidy\n---\nBODY\n' })
    jev.model.script = async ({ step }) => {
      if (step > 0) return 'Done.'
      await session.send('FIX-1 with /tidy')
      await expect.poll(session.notes).toEqual(['acted to-next-step'])
      return idleStep(0)
    }
    expect((await session.run('Start')).prompt).toMatch(/FIX-1[^]*BODY/)
    expect(jev.model.requests).toHaveLength(2)
  })

  it('keeps the order of arrival when the verdicts come only after the step has ended', async () => {
    await jev.use('interjections', 'on')
    const session = await jev.open()
    jev.judge.decide = async (...asked) => {
      await expect.poll(async () => (await session.events()).some(({ type }) => type === 'step/end')).toBe(true)
      return decide(...asked)
    }
    const messages = [['FIX-1'], ['ASK-2', 'steer'], ['FIX-3', 'steer'], ['ASK-4']]
    expect(await deliveries(session, idleStep(0), messages, 3)).toEqual([[], ['FIX-1', 'FIX-3'], ['ASK-2'], ['ASK-4']])
  })

  it('stops at once while the judge is thinking, and loses no message', async () => {
    await jev.use('interjections', 'on', { decide: () => new Promise(() => {}), limits: { deadlineMs: 60_000 } })
    const session = await jev.open()
    jev.model.script = async () => {
      await session.send('FIX-1', 'steer')
      await session.send('ASK-2')
      return idleStep(0)
    }
    await session.send('Start')
    await expect.poll(async () => (await session.events()).some(({ type }) => type === 'step/end')).toBe(true)
    await jev.dsh.callHost('session.cancel', { sessionId: session.sessionId })
    await session.ended(1)
    jev.model.script = () => 'Done.'
    await session.send('ASK-3')
    await session.ended(3)
    expect(jev.model.requests.at(-1).prompt.match(/(?:FIX|ASK)-\d/g)).toEqual(['FIX-1', 'ASK-2', 'ASK-3'])
    // Neither the stop nor the later turns waited for the deadline.
    expect(jev.judge.requests.map(({ isClosed }) => isClosed)).toEqual([false, false])
  })

  it('ends a turn whose only new message is for later', async () => {
    await jev.use('interjections', 'on', { decide })
    expect(await deliveries(await jev.open(), 'Finished.', [['ASK-1', 'steer']], 2)).toEqual([[], ['ASK-1']])
  })
})

describe('shared-finding corrections', () => {
  const OLD = 'The service listens on port 80.'
  const NEW = 'The service moved to port 8080.'
  const decide = ({ text }, state) =>
    state.new_finding.includes('8080') && text.includes('port 80.') ? 'replaces' : 'compatible'
  const delegate = (prompt, inBackground) =>
    tool('subagent', { description: 'Help', prompt, run_in_background: inBackground })
  const requestsOf = word => jev.model.requests.filter(({ turns }) => turns[0].text.includes(word))

  it.each(MODES)('%s', async mode => {
    await jev.use('findings', mode, { decide })
    const session = await jev.open()
    const replaced = Promise.withResolvers()
    const lead = [
      delegate('SCOUT the port', false),
      delegate(`BUILDER: ${OLD}`, true),
      delegate('BYSTANDER: count files', false),
      delegate('AUDITOR: look again', false),
    ]
    jev.model.script = async ({ turns: [{ text }], step }) => {
      if (text.includes('SCOUT')) return OLD
      if (text.includes('BYSTANDER')) return 'Three files.'
      if (text.includes('AUDITOR')) return NEW
      if (text.includes('BUILDER')) return replaced.promise.then(() => 'Built.')
      if (step >= lead.length) replaced.resolve()
      return lead[step] ?? 'Done.'
    }
    await session.send('LEAD the work')
    await expect.poll(() => requestsOf('LEAD').at(-1)?.prompt).toContain('Built.')
    await expect
      .poll(async () => (await jev.dsh.callHost('session.list')).items.some(({ running }) => running))
      .toBe(false)

    const corrections = word => times(requestsOf(word).at(-1).prompt, 'has been replaced')
    expect(['LEAD', 'BUILDER', 'BYSTANDER', 'AUDITOR'].map(corrections)).toEqual(
      mode === 'on' ? [1, 1, 0, 0] : [0, 0, 0, 0],
    )
    if (mode === 'on') expect(requestsOf('BUILDER').at(-1).prompt).toContain(NEW)
    await expectLedger(jev, session, mode, 'corrected')
    const asked = jev.judge.requests.map(({ state }) => state.new_finding)
    expect(asked).toEqual([...new Set(asked)])
  })
})
