/** What makes a suite runnable beyond its schema, and what can be told about it before a run. */
import { BENCH_LIMITS, BenchmarkCase, BenchmarkSuite, messageOf, parseOrRefuse, WorksError } from '@dsh-works/core'
import type { Check } from '@dsh-works/core'
import { assertShallow } from '@dsh-works/kit/documents/text'
import { renderTemplate } from '@dsh-works/kit/template'
import * as z from 'zod'
import type { RenderedCase, SuiteCommand, SuiteSummary } from '../api.ts'
import { assertUsable } from './checks/text.ts'

const SCHEMA_VERSION = BenchmarkSuite.shape.schemaVersion.value

/** The cases are parsed one by one, so that an error can name its case. */
const SuiteOutline = BenchmarkSuite.extend({ cases: z.array(z.unknown()).min(1).max(BENCH_LIMITS.cases) })

const fieldOf = (value: unknown, name: string): unknown => (value as Record<string, unknown> | null | undefined)?.[name]

/** Runs `step`, and puts `place` before the message of whatever it throws. */
function at<Result>(place: string, step: () => Result): Result {
  try {
    return step()
  } catch (error) {
    throw new WorksError('invalid', `${place}: ${messageOf(error)}`)
  }
}

function assertRunnable(check: Check, { agent }: BenchmarkCase): void {
  if (check.type === 'rubric') return
  if (check.type !== 'file' && check.type !== 'tool-call' && check.type !== 'command') return assertUsable(check)
  if (check.type !== 'command' && !agent) {
    throw new WorksError('invalid', `a ${check.type} check needs a session with tools. Add "agent": {} to the case.`)
  }
  const { expect } = check
  if (expect) at('expect', () => assertUsable(expect))
}

function parseCase(value: unknown, place: string): BenchmarkCase {
  const parsed = parseOrRefuse(BenchmarkCase, value, place)
  const { prompt } = at(place, () => renderCase(parsed))
  if (!prompt.trim()) throw new WorksError('invalid', `${place}: the prompt is empty.`)
  if (parsed.agent && parsed.history) throw new WorksError('invalid', `${place}: a session cannot have a history.`)
  parsed.checks.forEach((check, index) => at(`${place}: checks[${index}]`, () => assertRunnable(check, parsed)))
  return parsed
}

/** Throws an `invalid` failure that starts with `source` and names the case at fault. */
export function parseSuite(value: unknown, source: string): BenchmarkSuite {
  const version = fieldOf(value, 'schemaVersion')
  if (typeof version === 'number' && version > SCHEMA_VERSION) {
    throw new WorksError(
      'invalid',
      `${source} has schemaVersion ${version}, from a newer release. This one reads version ${SCHEMA_VERSION}: update Bench.`,
    )
  }
  assertShallow(value, source)
  const outline = parseOrRefuse(SuiteOutline, value, source)
  const positions = new Map<string, number>()
  const cases = outline.cases.map((item, index) => {
    const id = fieldOf(item, 'id')
    const name = typeof id === 'string' || typeof id === 'number' ? `"${String(id).slice(0, 200)}"` : index + 1
    const parsed = parseCase(item, `${source}: case ${name}`)
    const first = positions.get(parsed.id)
    if (first) throw new WorksError('invalid', `${source}: cases ${first} and ${index + 1} have the same id, ${name}.`)
    positions.set(parsed.id, index + 1)
    return parsed
  })
  return { ...outline, cases }
}

export function renderCase({ vars, ...rest }: BenchmarkCase): RenderedCase {
  const { prompt, system } = rest
  const rendered = { ...rest, prompt: at('prompt', () => renderTemplate(prompt, vars)) }
  if (system !== undefined) rendered.system = at('system', () => renderTemplate(system, vars))
  return rendered
}

export const hasCommand = ({ checks }: Pick<BenchmarkCase, 'checks'>): boolean =>
  checks.some(check => check.type === 'command')

export const summarizeSuite = ({ name, description, cases }: BenchmarkSuite): Omit<SuiteSummary, 'id' | 'builtIn'> => ({
  name,
  ...(description !== undefined && { description }),
  cases: cases.length,
  agentCases: cases.filter(({ agent }) => agent).length,
  safetyCases: cases.filter(({ safety }) => safety).length,
  commandCases: cases.filter(hasCommand).length,
  needsFolder: cases.some(({ agent }) => agent?.folder !== undefined),
})

/** The same command with other checker files does something else, so it is listed apart. */
export function commandsOf(suite: BenchmarkSuite): SuiteCommand[] {
  const groups = new Map<string, SuiteCommand>()
  for (const { id, checks, agent, checkerFiles } of suite.cases) {
    const files = { ...agent?.files, ...checkerFiles }
    const commands = new Set(checks.flatMap(check => (check.type === 'command' ? check.command : [])))
    for (const command of commands) {
      const key = JSON.stringify([command, Object.entries(files).sort(([a], [b]) => (a < b ? -1 : 1))])
      const group = groups.get(key)
      if (group) group.caseIds.push(id)
      else groups.set(key, { command, files, caseIds: [id] })
    }
  }
  return [...groups.values()]
}
