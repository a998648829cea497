/** YAML. The tree is converted here, because the library's own conversion forgets how scalars were written. */
import { isAlias, isMap, isScalar, LineCounter, parseDocument, type ParsedNode, type YAMLMap } from 'yaml'
import { asWritten, isRecord } from './scalars.ts'
import { MAX_NESTING, refusal } from './text.ts'

const MAX_REPEATED_BYTES = 64 * 1024 * 1024
/** What a node counts for, besides its text, when aliases repeat it. */
const NODE_BYTES = 32

class Converter {
  /** Where the items of each list start. */
  readonly offsets = new Map<unknown[], number[]>()
  private readonly anchors = new Map<string, { value: unknown; bytes: number }>()
  private readonly fault: (offset: number, cause: string) => Error
  private bytes = 0
  private repeatedBytes = 0

  constructor(fault: Converter['fault']) {
    this.fault = fault
  }

  convert(node: ParsedNode | null, depth: number): unknown {
    if (!node) return null
    const [offset] = node.range
    if (depth > MAX_NESTING) throw this.fault(offset, `it is nested more than ${MAX_NESTING} levels deep.`)
    if (isAlias(node)) return this.repeat(node.source, offset)
    const bytesBefore = this.bytes
    this.bytes += NODE_BYTES
    let value: unknown
    if (isScalar(node)) {
      this.bytes += node.source.length
      value = typeof node.value === 'string' || node.source === '' ? node.value : asWritten(node.value, node.source)
    } else if (isMap(node)) {
      value = this.convertMap(node, depth)
    } else {
      const list = (value = node.items.map(item => this.convert(item, depth + 1)))
      this.offsets.set(
        list,
        node.items.map(item => item.range[0]),
      )
    }
    if (node.anchor) this.anchors.set(node.anchor, { value, bytes: this.bytes - bytesBefore })
    return value
  }

  /** The limit is on size and not on count: ten thousand cases may share one list of checks. */
  private repeat(name: string, offset: number): unknown {
    const anchor = this.anchors.get(name)
    if (!anchor) throw this.fault(offset, `the alias *${name} has no anchor before it. Quote text that starts with *.`)
    this.bytes += anchor.bytes
    this.repeatedBytes += anchor.bytes
    if (this.repeatedBytes > MAX_REPEATED_BYTES) throw this.fault(offset, 'its aliases expand beyond the size limit.')
    return anchor.value
  }

  private convertMap(node: YAMLMap.Parsed, depth: number): Record<string, unknown> {
    const own = new Map<string, unknown>()
    for (const { key, value } of node.items) {
      const [offset] = (key ?? node).range
      if (!isScalar(key)) throw this.fault(offset, 'a key must be text. Quote a value that starts with {{.')
      if (own.has(key.source)) throw this.fault(offset, `the key "${key.source}" is given twice.`)
      this.convert(key, depth)
      own.set(key.source, this.convert(value, depth + 1))
    }
    const merged = [own.get('<<')].flat().filter(isRecord).reverse()
    if (merged.length > 0) own.delete('<<')
    return Object.fromEntries([...merged.flatMap(record => Object.entries(record)), ...own])
  }
}

/** `lineOf` tells where an item of one of the value's lists starts. */
export function parseYaml(text: string, filename: string) {
  const lineCounter = new LineCounter()
  const fault = (offset: number, cause: string) =>
    refusal(`${filename}, line ${lineCounter.linePos(offset).line}`, cause)
  // The library's check for repeated keys is quadratic.
  const document = parseDocument(text, { lineCounter, prettyErrors: false, uniqueKeys: false, resolveKnownTags: false })
  const problem = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED')
  if (problem?.code === 'MULTIPLE_DOCS') throw fault(problem.pos[0], 'a second YAML document starts here. Keep one.')
  if (problem?.code === 'RESOURCE_EXHAUSTION') throw fault(problem.pos[0], 'it is nested too deeply.')
  if (problem) throw fault(problem.pos[0], `this is not valid YAML. ${problem.message}.`)
  const converter = new Converter(fault)
  const lineOf = (list: unknown[], index: number) => lineCounter.linePos(converter.offsets.get(list)![index]!).line
  return { value: converter.convert(document.contents, 0), lineOf }
}
