/** CEL expressions over JSON values. */
import { messageOf, WorksError } from '@dsh-works/core'
import type { VariableUse } from '@dsh-works/kit/template'
import { type ASTNode, Environment } from '@marcbachmann/cel-js'

const cel = new Environment({
  unlistedVariablesAreDyn: true,
  homogeneousAggregateLiterals: false,
  enableOptionalTypes: true,
})

// JSON has one kind of number, which CEL reads as a double, and CEL alone would refuse `count + 1`.
const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
}
for (const [sign, apply] of Object.entries(ARITHMETIC)) {
  const operands = [`double ${sign} int`, `int ${sign} double`, ...(sign === '%' ? ['double % double'] : [])]
  for (const pair of operands) cel.registerOperator(`${pair}: double`, (a, b) => apply(Number(a), Number(b)))
}
cel.registerFunction('list.join(string): string', (parts: unknown[], glue: string) =>
  parts.map(part => (typeof part === 'string' ? part : JSON.stringify(toJson(part)))).join(glue),
)

/** Names such as `list` and `map`, which CEL gives to its types. A node of that id takes precedence. */
const BUILT_IN = new Set(cel.getDefinitions().variables.map(({ name }) => name))
export const isBuiltIn = (name: string): boolean => BUILT_IN.has(name)

/** Macros whose first argument names a variable of their own. */
const BINDERS = new Set(['all', 'exists', 'exists_one', 'filter', 'map', 'bind'])

function refusing<Result>(work: () => Result): Result {
  try {
    return work()
  } catch (error) {
    // The lines after the first draw the place in the source.
    throw new WorksError('invalid', messageOf(error).split('\n')[0]!)
  }
}

const isAst = (part: unknown): part is ASTNode => typeof part === 'object' && part !== null && 'op' in part

function usesIn(node: ASTNode, bound: string[], field?: string): VariableUse[] {
  if (node.op === 'id') return bound.includes(node.args) ? [] : [{ name: node.args, field, offset: node.start }]
  if (node.op === '.') return usesIn(node.args[0], bound, node.args[1])
  if (node.op === 'rcall') {
    const [method, receiver, [variable, ...body]] = node.args
    if (BINDERS.has(method) && variable?.op === 'id' && body.length > 0) {
      const outside = method === 'bind' ? body.splice(0, 1) : [receiver]
      const inside = body.flatMap(part => usesIn(part, [...bound, variable.args]))
      return [...outside.flatMap(part => usesIn(part, bound)), ...inside]
    }
  }
  return ([node.args] as unknown[]).flat(3).flatMap(part => (isAst(part) ? usesIn(part, bound) : []))
}

/** Throws an `invalid` failure for bad syntax. */
export const expressionVariables = (source: string): VariableUse[] => usesIn(refusing(() => cel.parse(source)).ast, [])

/** `source` with each use of a variable that is in `names` spelled anew. */
export function replaceVariables(source: string, uses: VariableUse[], names: ReadonlyMap<string, string>): string {
  let result = ''
  let position = 0
  for (const { name, offset } of uses.toSorted((a, b) => a.offset - b.offset)) {
    if (!names.has(name) || offset < position) continue
    result += source.slice(position, offset) + names.get(name)
    position = offset + name.length
  }
  return result + source.slice(position)
}

function toJson(value: unknown): unknown {
  const text = JSON.stringify(value ?? null, (_key, part: unknown) => {
    if (typeof part === 'number' && !Number.isFinite(part)) throw new Error(`The result is ${part}.`)
    return typeof part === 'bigint' ? Number(part) : part instanceof Map ? Object.fromEntries(part) : part
  })
  return JSON.parse(text)
}

export function evaluate(source: string, values: Record<string, unknown>): unknown {
  const uses = expressionVariables(source).filter(({ name }) => Object.hasOwn(values, name))
  const aliases = new Map(uses.map(({ name }) => [name, isBuiltIn(name) ? `node__${name}` : name]))
  const scope = Object.fromEntries([...aliases].map(([name, alias]) => [alias, values[name]]))
  return refusing(() => toJson(cel.evaluate(replaceVariables(source, uses, aliases), scope)))
}

export function kindOfValue(value: unknown): string {
  if (value === null) return 'null'
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'an object'
  return typeof value === 'string' ? 'text' : `a ${typeof value}`
}

export function holds(source: string, values: Record<string, unknown>): boolean {
  const result = evaluate(source, values)
  if (typeof result === 'boolean') return result
  throw new WorksError('invalid', `A condition must give true or false, and "${source}" gave ${kindOfValue(result)}.`)
}
