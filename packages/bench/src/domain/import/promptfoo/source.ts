/** Reads the parts of a promptfoo config that lie elsewhere: behind a `$ref`, or in a sibling file. */
import { readDocument } from '@dsh-works/kit/documents/read'
import { isRecord } from '@dsh-works/kit/documents/scalars'
import { refusal } from '@dsh-works/kit/documents/text'
import { quoted } from '../content.ts'
import type { Notes } from '../notes.ts'
import type { Sibling, Siblings } from '../siblings.ts'

export type Fields = Record<string, unknown>

const MAX_HOPS = 32

export const isFileReference = (value: unknown): value is `file://${string}` =>
  typeof value === 'string' && value.startsWith('file://')

export const isCode = (reference: string): boolean => /\.(?:[cm]?[jt]s|py|rb|sh)(?::[\w.]+)?$/.test(reference)

export const isDocument = (path: string): boolean => /\.(?:json|ya?ml)$/i.test(path)

export class Source {
  readonly filename: string
  readonly siblings: Siblings
  readonly notes: Notes
  /** The config's own keys that a `$ref` leads into. */
  readonly referenced = new Set<string>()
  readonly #root: unknown
  readonly #documents = new Map<string, unknown>()

  constructor(filename: string, root: unknown, siblings: Siblings, notes: Notes) {
    this.filename = filename
    this.#root = root
    this.siblings = siblings
    this.notes = notes
  }

  document({ path, text }: Sibling): unknown {
    if (!this.#documents.has(path)) this.#documents.set(path, readDocument(text, path))
    return this.#documents.get(path)
  }

  /** Follows the value's own `$ref`, and no deeper one: nothing is expanded before it is needed. */
  resolve(start: unknown): unknown {
    let value = start
    for (let hops = 0; isRecord(value) && typeof value.$ref === 'string'; hops++) {
      const { $ref, ...own } = value
      if (hops === MAX_HOPS) throw refusal(this.filename, `the $ref ${quoted($ref)} leads in a circle.`)
      const target = this.#target($ref)
      value = isRecord(target) ? { ...target, ...own } : target
    }
    return value
  }

  /** A mapping that is written in place, behind a `$ref`, or in one or more files. */
  fields(written: unknown, what: string): Fields {
    const value = this.resolve(written) ?? {}
    if (isRecord(value)) return value
    const parts = [value].flat().flatMap(path => {
      return typeof path === 'string' && isDocument(path)
        ? this.siblings.read(path).map(file => this.document(file))
        : path
    })
    if (!parts.every(isRecord))
      throw refusal(this.filename, `${what} must be a mapping, or a JSON or YAML file that holds one.`)
    return Object.fromEntries(parts.flatMap(part => Object.entries(part)))
  }

  /** A list whose items may be lists behind a `$ref`, or files that hold lists. */
  list(written: unknown): unknown[] {
    return [this.resolve(written) ?? []].flat().flatMap(item => {
      const value = this.resolve(item)
      if (!isFileReference(value) || !isDocument(value)) return value
      return this.siblings.read(value).flatMap(file => this.document(file))
    })
  }

  /** Names the keys that have no counterpart in a suite. */
  noteOthers(fields: Fields, known: readonly string[], prefix: string): void {
    for (const key of Object.keys(fields)) {
      if (!known.includes(key)) this.notes.add('Settings not carried over', prefix + key)
    }
  }

  #target(reference: string): unknown {
    const [path, pointer = ''] = reference.split('#')
    const steps = pointer
      .split('/')
      .slice(1)
      .map(step => step.replaceAll('~1', '/').replaceAll('~0', '~'))
    let value = this.#root
    if (path) {
      const [file] = this.siblings.read(path)
      if (!file) return undefined
      value = this.document(file)
    } else this.referenced.add(steps[0] ?? '')
    for (const step of steps) {
      if (typeof value !== 'object' || !value || !Object.hasOwn(value, step)) {
        throw refusal(this.filename, `the $ref ${quoted(reference)} points to nothing.`)
      }
      value = (value as Fields)[step]
    }
    return value
  }
}
