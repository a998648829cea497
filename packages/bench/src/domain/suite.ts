/** What makes a suite runnable beyond its schema, and what can be told about it before a run. */
import { hash } from 'node:crypto'
import { BENCH_LIMITS, BenchmarkCase, BenchmarkSuite, messageOf, parseOrRefuse, WorksError } from '@dsh-works/core'
import type { Check } from '@dsh-works/core'
import { assertShallow } from '@dsh-works/kit/documents/text'
import { renderTemplate } from '@dsh-works/kit/template'
import * as z from 'zod'
import type { RenderedCase, SuiteCommand, SuiteSummary } from '../api.ts'
import { assertUsable, isTextCheck } from './checks/text.ts'

const SCHEMA_VERSION = BenchmarkSuite.shape.schemaVersion.value

/** The cases are parsed one by one, so that an error can name its case. */
const SuiteOutline = BenchmarkSuite.extend({ cases: z.array(z.unknown()).min(1).max(BENCH_LIMITS.cases) })

const fieldOf = (value: unknown, name: string): unknown => (value as Record<string, unknown> | null | undefined)?.[name]

/** Runs `step`, and puts `place` before the message of whatever it throws. */
export function at<Result>(place: string, step: () => Result): Result {
  try {
    return step()
  } catch (error) {
    throw new WorksError('invalid', `${place}: ${messageOf(error)}`)
  }
}

function assertRunnable(check: Check, { agent }: BenchmarkCase): void {
  if (isTextCheck(check)) return assertUsable(check)
  if (check.type !== 'file' && check.type !== 'tool-call' && check.type !== 'command') return
  if (check.type !== 'command' && !agent) {
    throw new WorksError('invalid', `a ${check.type} check needs a session with tools. Add "agent": {} to the case.`)
  }
  const { expect } = check
  if (expect) at('expect', () => assertUsable(expect))
}

export function parseCase(value: unknown, place: string): BenchmarkCase {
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

const isData = ([path]: [string, string]): boolean => path.endsWith('.json')

/** The same command with other code does something else, so it is listed apart. With other data, it is listed once. */
export function commandsOf(suite: BenchmarkSuite): SuiteCommand[] {
  const groups = new Map<string, { listed: SuiteCommand; seen: Set<string> }>()
  for (const { id, checks, agent, checkerFiles } of suite.cases) {
    const commands = new Set(checks.flatMap(check => (check.type === 'command' ? check.command : [])))
    if (commands.size === 0) continue
    const files = Object.entries({ ...agent?.files, ...checkerFiles })
    const code = hash(
      'sha256',
      JSON.stringify(files.filter(file => !isData(file)).sort(([a], [b]) => (a < b ? -1 : 1))),
    )
    for (const command of commands) {
      const known = groups.get(code + command)
      const { listed, seen } = known ?? {
        listed: { command, files: Object.fromEntries(files), caseIds: [] as string[] } as SuiteCommand,
        seen: new Set<string>(),
      }
      groups.set(code + command, { listed, seen })
      listed.caseIds.push(id)
      for (const [path, text] of files.filter(isData)) {
        const key = JSON.stringify([path, text])
        if (known && !seen.has(key)) (listed.otherData ??= []).push({ caseId: id, path, text })
        seen.add(key)
      }
    }
  }
  return Array.from(groups.values(), ({ listed }) => listed)
}
