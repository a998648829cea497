/**
 * Fills in Nunjucks templates as Nunjucks does, or refuses them. The library compiles a template to JavaScript that can
 * reach the whole process, so only its parser and its filters are used, and the tree is walked here.
 */
// oxlint-disable-next-line typescript/triple-slash-reference -- whoever compiles this file needs the declarations too
/// <reference path="./nunjucks-modules.d.ts" />
import { messageOf } from '@dsh-works/core'
import filters from 'nunjucks/src/filters.js'
import parser from 'nunjucks/src/parser.js'

type Child = 'target' | 'val' | 'name' | 'args' | 'cond' | 'body' | 'arr' | 'left' | 'right' | 'expr'
interface Node extends Record<Child, Node>, Record<'children' | 'targets' | 'ops', Node[]> {
  typename: string
  value: unknown
  type: string
  else_?: Node
}

/** Each step counts 16, and each character that it makes counts 1. */
const MAX_WORK = 64_000_000
const MAX_CACHED_TEMPLATES = 1_000

const LIBRARY_FILTERS =
  'abs capitalize d default dump first float int join last length list lower replace reverse round title trim truncate upper wordcount'
const FILTERS = new Map<string, (...values: unknown[]) => unknown>([
  ...LIBRARY_FILTERS.split(' ').map(name => [name, filters[name]!] as const),
  ['load', value => JSON.parse(String(value))],
])

/** Nunjucks leaves these to JavaScript, with its conversions; the types only quiet the compiler. */
const OPERATORS: Record<string, (left: number, right: number) => unknown> = {
  Add: (a, b) => a + b,
  Sub: (a, b) => a - b,
  Mul: (a, b) => a * b,
  Div: (a, b) => a / b,
  Mod: (a, b) => a % b,
  Concat: (a, b) => `${a}${b}`,
  // oxlint-disable-next-line eqeqeq
  '==': (a, b) => a == b,
  // oxlint-disable-next-line eqeqeq
  '!=': (a, b) => a != b,
  '===': (a, b) => a === b,
  '!==': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
}

/** Names that promptfoo or Nunjucks fill in from elsewhere. */
const OUTSIDE_NAMES = new Set(['env', '_conversation', 'range', 'cycler', 'joiner'])

const unsupported = (what: string) => new Error(`${what} is not supported`)
const sizeOf = (value: unknown): number => (typeof value === 'string' || Array.isArray(value) ? value.length : 0)

function member(owner: unknown, key: unknown): unknown {
  if (owner === undefined || owner === null) return undefined
  const [object, name] = [Object(owner) as Record<string, unknown>, String(key)]
  if (name in object && !Object.hasOwn(object, name)) throw unsupported(`the method "${name}"`)
  return object[name]
}

class Rendering {
  readonly #scopes = [new Map<string, unknown>()]
  readonly #variables: Record<string, unknown>
  readonly #onUnknown: (name: string) => void
  #work = 0

  constructor(variables: Record<string, unknown>, onUnknown: (name: string) => void) {
    this.#variables = variables
    this.#onUnknown = onUnknown
  }

  text(node: Node | undefined): string {
    return node ? String(this.#value(node) ?? '') : ''
  }

  #spend(work: number): void {
    if ((this.#work += work) > MAX_WORK) throw new Error('it makes too much text')
  }

  #value(node: Node): unknown {
    const value = this.#evaluate(node)
    this.#spend(16 + sizeOf(value))
    return value
  }

  #evaluate(node: Node): unknown {
    const { typename, children, left, right } = node
    switch (typename) {
      case 'Root':
      case 'NodeList':
        return children.map(child => this.text(child)).join('')
      case 'Output': {
        const [written] = children as [Node]
        // Nothing is escaped, so a last `safe` changes nothing.
        const shown =
          written.typename === 'Filter' && written.name.value === 'safe' ? written.args.children[0]! : written
        const value = this.#value(shown)
        if (value === undefined && shown.typename === 'Symbol') this.#onUnknown(String(shown.value))
        return value
      }
      case 'TemplateData':
      case 'Literal':
        if (node.value instanceof RegExp) throw unsupported('a regular expression')
        return node.value
      case 'Symbol':
        return this.#lookUp(String(node.value))
      case 'LookupVal':
        return member(this.#value(node.target), this.#value(node.val))
      case 'Group':
        return children.map(child => this.#value(child)).at(-1)
      case 'Array':
        if (children.some(child => child.typename !== 'Literal')) throw unsupported('a list of expressions')
        return children.map(child => this.#value(child))
      case 'Filter':
        return this.#filter(
          String(node.name.value),
          node.args.children.map(child => this.#value(child)),
        )
      case 'If':
      case 'InlineIf':
        return this.#value(node.cond) ? this.#value(node.body) : node.else_ ? this.#value(node.else_) : ''
      case 'For':
        return this.#loop(node)
      case 'Set':
        return this.#set(node)
      case 'And':
        return this.#value(left) && this.#value(right)
      case 'Or':
        return this.#value(left) || this.#value(right)
      case 'Not':
        return !this.#operand(node.target, node)
      case 'Neg':
        return -(this.#value(node.target) as number)
      case 'In': {
        const [part, whole] = [this.#value(left), this.#value(right)]
        return typeof whole === 'string' || Array.isArray(whole)
          ? whole.includes(part as string)
          : String(part) in (whole as object)
      }
      case 'Compare':
        if (node.ops.length > 1) throw unsupported('a chain of comparisons')
        return OPERATORS[node.ops[0]!.type]!(this.#value(node.expr) as number, this.#value(node.ops[0]!.expr) as number)
      case 'FunCall':
        throw unsupported(`the call ${String(node.name.value ?? node.name.val?.value)}()`)
      default:
        if (!Object.hasOwn(OPERATORS, typename)) throw unsupported(`Nunjucks' "${typename.toLowerCase()}"`)
        return OPERATORS[typename]!(this.#operand(left, node), this.#operand(right, node))
    }
  }

  /** Nunjucks parses mixed operators in one order and computes them in another. */
  #operand(node: Node, { typename }: Node): number {
    const isOperation = node.typename === 'Compare' || Object.hasOwn(OPERATORS, node.typename)
    if (isOperation && node.typename !== typename) throw unsupported('mixing operators without brackets')
    return this.#value(node) as number
  }

  #scopeOf = (name: string) => this.#scopes.findLast(scope => scope.get(name) !== undefined)

  #lookUp(name: string): unknown {
    const scope = this.#scopeOf(name)
    if (scope) return scope.get(name)
    if (Object.hasOwn(this.#variables, name)) return this.#variables[name]
    if (OUTSIDE_NAMES.has(name)) throw unsupported(`"${name}"`)
    return undefined
  }

  #filter(name: string, values: unknown[]): unknown {
    const filter = FILTERS.get(name)
    if (!filter) throw unsupported(`the filter "${name}"`)
    // These two can multiply their input, so they pay first.
    if (name === 'replace' || name === 'join') this.#spend(sizeOf(values[0]) * sizeOf(values[name === 'join' ? 1 : 2]))
    return filter(...values)
  }

  #set({ targets, value }: Node): void {
    if (!value) throw unsupported('a "set" block')
    const result = this.#value(value as Node)
    if (result === undefined && targets.some(target => this.#value(target) !== undefined)) {
      throw unsupported('setting a variable back to undefined')
    }
    for (const { value: name } of targets)
      (this.#scopeOf(String(name)) ?? this.#scopes.at(-1)!).set(String(name), result)
  }

  #loop({ arr, name, body, else_ }: Node): string {
    const source = this.#value(arr) || []
    const names = (name.typename === 'Array' ? name.children : [name]).map(({ value }) => String(value))
    const isList = Array.isArray(source) || (names.length === 1 && typeof source === 'string')
    const items = (isList ? source : names.length > 1 ? Object.entries(source) : []) as ArrayLike<unknown>
    const { length } = items
    const scope = new Map<string, unknown>()
    this.#scopes.push(scope)
    let text = length === 0 ? this.text(else_) : ''
    for (let at = 0; at < length; at++) {
      names.forEach((each, part) => scope.set(each, names.length > 1 ? member(items[at], part) : items[at]))
      const counts = { index: at + 1, index0: at, revindex: length - at, revindex0: length - at - 1, length }
      scope.set('loop', { ...counts, first: at === 0, last: at === length - 1 })
      text += this.text(body)
    }
    this.#scopes.pop()
    return text
  }
}

export const hasTemplateSyntax = (text: string): boolean => /\{[{%#]/.test(text)

const parsed = new Map<string, Node>()

/** Throws an error that names what cannot be filled in. `onUnknown` hears of a variable that is printed and not defined. */
export function renderNunjucks(
  source: string,
  variables: Record<string, unknown>,
  onUnknown: (name: string) => void,
): string {
  if (!hasTemplateSyntax(source)) return source
  try {
    let tree = parsed.get(source)
    if (!tree) {
      if (parsed.size >= MAX_CACHED_TEMPLATES) parsed.clear()
      parsed.set(source, (tree = parser.parse(source) as Node))
    }
    return new Rendering(variables, onUnknown).text(tree)
  } catch (error) {
    throw new Error(`its template cannot be filled in: ${messageOf(error)}`, { cause: error })
  }
}
