/** Seeded simulations of whole runs. `SHOW_SIMULATION=1` prints the rates that they find. */
import { describe, expect, it } from 'vitest'
import { comparisonOf, RunTally } from '../src/index.ts'

function seeded(seed) {
  let state = seed
  return () => {
    state = (state + 0x9e3779b9) | 0
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b)
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35)
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32
  }
}

/**
 * Ways in which scores arise, each with the mean `skill`. A world draws a case, then a target's grasp of that case,
 * then each repetition.
 */
const WORLDS = {
  'independent passes': random => skill => () => Number(random() < skill),
  'identical repetitions': random => skill => {
    const score = Number(random() < skill)
    return () => score
  },
  'hard and easy cases': random => {
    const ease = random()
    return skill => {
      const grasp = Number((random() < 0.5 ? ease : random()) < skill)
      return () => (random() < 0.7 ? grasp : Number(random() < skill))
    }
  },
  'fractional scores': random => {
    const ease = random()
    return skill => () => 0.7 * ease ** (1 / skill - 1) + 0.3 * random() ** (1 / skill - 1)
  },
}

function simulate(random, { world, cases, skills, repetitions = 3, errors = 0, isJudged = false }) {
  const target = { provider: 'p', model: 'm', label: 'm' }
  const suite = { cases, addedCases: isJudged ? 6 : 0 }
  const tally = new RunTally({
    targets: skills.map(() => target),
    judge: isJudged ? target : undefined,
    repetitions,
    suite,
  })
  for (let index = 0; index < cases + suite.addedCases; index++) {
    const drawn = WORLDS[world](random)
    skills.forEach((skill, at) => {
      const draw = drawn(skill)
      for (let repetition = 1; repetition <= repetitions; repetition++) {
        const score = draw()
        // Only the first target has errors, so the two sides have unequally many repetitions.
        const outcome = at === 0 && random() < errors ? 'error' : score >= 0.5 ? 'pass' : 'fail'
        const judge = isJudged ? { score: 0.8 * score + 0.2 * random() } : undefined
        tally.add({ target: at, repetition, outcome, score, judge }, { index, safety: index >= cases })
      }
    })
  }
  return tally.totals().scores
}

const trialsWith = cases => (cases > 100 ? 400 : cases > 10 ? 1_000 : 2_000)
/** How far chance alone may carry a rate of 5% in so many trials: 2.5 standard errors. */
const noiseWith = cases => 2.5 * Math.sqrt((0.05 * 0.95) / trialsWith(cases))
const meanOf = rates => rates.reduce((sum, rate) => sum + rate) / rates.length

function rateOf(name, setting, holds) {
  const trials = trialsWith(setting.cases)
  const random = seeded(1)
  let count = 0
  for (let trial = 0; trial < trials; trial++) if (holds(simulate(random, setting))) count++
  if (process.env.SHOW_SIMULATION) process.stdout.write(`${name} ${JSON.stringify(setting)}: ${count / trials}\n`)
  return count / trials
}

const worlds = Object.keys(WORLDS)
const covers = (interval, truth) => interval !== null && interval.low <= truth && truth <= interval.high
const hasWinner = scores => scores.some(({ versus }) => versus.some(({ verdict }) => verdict !== 'too-close'))
const isFirstBetter = scores => comparisonOf(scores, 0, 1)?.verdict === 'better'
const SLOW = { timeout: 300_000 }

describe.each([6, 30, 500])('with %s cases', SLOW, cases => {
  it('95% intervals cover the true score', () => {
    const settings = worlds.flatMap(world => [0.03, 0.5, 0.8, 0.97].map(skill => ({ world, cases, skills: [skill] })))
    const rates = settings.map(setting =>
      rateOf('coverage', setting, ([{ intervals }]) => covers(intervals.objective, setting.skills[0])),
    )
    expect(Math.min(...rates)).toBeGreaterThan(0.95 - noiseWith(cases))
    expect(meanOf(rates)).toBeGreaterThan(0.95)
    // A few cases cannot rule out rare extreme scores, so their intervals err on the wide side.
    expect(meanOf(rates)).toBeLessThan(cases === 500 ? 0.975 : 0.99)
  })

  it('95% intervals cover the true total', () => {
    const setting = { world: 'hard and easy cases', cases, skills: [0.7], isJudged: true }
    const [{ parts }] = simulate(seeded(2), { ...setting, cases: 100_000 })
    const truth = 50 * 0.7 + 30 * (0.8 * 0.7 + 0.1) + 10 * 0.7 + 10 * parts.stability
    const coverage = rateOf('total coverage', setting, ([{ intervals }]) => covers(intervals.total, truth))
    expect(coverage).toBeGreaterThan(0.95 - noiseWith(cases))
    expect(coverage).toBeLessThan(0.995)
  })

  const equals = (skills, change = {}) => worlds.map(world => ({ world, cases, skills, ...change }))
  const two = [
    ...equals([0.5, 0.5]),
    ...equals([0.97, 0.97]),
    ...equals([0.85, 0.85], { errors: 0.5 }).slice(0, 1),
    ...equals([0.85, 0.85], { isJudged: true }).slice(0, 2),
  ]
  it.each([
    { name: 'two', settings: two },
    { name: 'five', settings: equals(Array(5).fill(0.7)) },
  ])('$name equal models get a winner at most one time in twenty', ({ settings }) => {
    const rates = settings.map(setting => rateOf('false winner', setting, hasWinner))
    expect(Math.max(...rates)).toBeLessThanOrEqual(0.05 + noiseWith(cases))
    expect(meanOf(rates)).toBeLessThanOrEqual(0.05)
  })
})

describe('a real difference', SLOW, () => {
  it.each([
    ['independent passes', 6, [0.95, 0.15], 0.8],
    ['hard and easy cases', 30, [0.8, 0.5], 0.8],
    ['hard and easy cases', 30, [0.8, 0.5, 0.5, 0.5, 0.5], 0.5],
    ['fractional scores', 30, [0.75, 0.7], 0.95],
    ['hard and easy cases', 500, [0.77, 0.7], 0.85],
  ])('is found: %s, %s cases, skills %j', (world, cases, skills, power) => {
    expect(rateOf('power', { world, cases, skills }, isFirstBetter)).toBeGreaterThan(power)
  })

  it('is settled about four times in five by the number of cases that is asked for', () => {
    const setting = { world: 'hard and easy cases', cases: 60, skills: [0.8, 0.7] }
    const random = seeded(3)
    const asked = Array.from({ length: 301 }, () => comparisonOf(simulate(random, setting), 0, 1))
      // The advice assumes that the gap seen is the true one.
      .filter(({ difference, moreCases }) => Math.abs(difference - 10) < 1 && moreCases)
      .map(({ moreCases }) => moreCases)
    const cases = 60 + asked.toSorted((a, b) => a - b)[asked.length >> 1]
    const power = rateOf('power as advised', { ...setting, cases }, isFirstBetter)
    expect(power).toBeGreaterThan(0.7)
    expect(power).toBeLessThan(0.9)
  })
})
