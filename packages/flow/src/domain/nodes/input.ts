/** Input: the run's input, held to the node's fields. */
import { type FlowField, type FlowNodeOf, WorksError } from '@dsh-works/core'
import { kindOfValue } from '../expression.ts'
import type { NodeKind, Values } from './kind.ts'

const isText = (value: unknown) => typeof value === 'string'

const TYPES: Record<FlowField['type'], { name: string; fits(value: unknown): boolean }> = {
  text: { name: 'text', fits: isText },
  number: { name: 'a number', fits: Number.isFinite },
  list: { name: 'a list', fits: Array.isArray },
  files: { name: 'a glob or a list of globs', fits: value => [value].flat().every(isText) },
}

/** With defaults filled in. Throws an `invalid` failure that names the field. */
export function fitInput(fields: FlowField[] = [], given: unknown): unknown {
  if (fields.length === 0) return given
  const refusal = (cause: string) => new WorksError('invalid', `The input ${cause}.`)
  const names = fields.map(({ name }) => name)
  if (kindOfValue(given) !== 'an object') throw refusal(`must be an object with the fields ${names.join(', ')}`)
  const values = new Map(Object.entries(given as Values))
  const stray = [...values.keys()].find(name => !names.includes(name))
  if (stray !== undefined) throw refusal(`has no field "${stray}". Its fields are: ${names.join(', ')}`)
  const entries = fields.map(({ name, type, optional, default: fallback }) => {
    const value = values.get(name) ?? fallback ?? null
    if (value === null && !optional) throw refusal(`lacks "${name}"`)
    if (value !== null && !TYPES[type].fits(value)) {
      throw refusal(`field "${name}" must be ${TYPES[type].name}, not ${kindOfValue(value)}`)
    }
    return [name, value]
  })
  return Object.fromEntries(entries)
}

export const input: NodeKind<FlowNodeOf<'input'>> = {
  faults: ({ fields = [] }, inputs) => [
    inputs > 0 && 'Nothing can lead to an Input.',
    ...fields.flatMap(({ name, type, default: fallback = null }, index) => [
      name.trim() === '' && 'A field has no name.',
      fields.findIndex(other => other.name === name) < index && `Two fields are named "${name}".`,
      fallback !== null && !TYPES[type].fits(fallback) && `The default of "${name}" must be ${TYPES[type].name}.`,
    ]),
  ],
  async run({ fields = [] }, { given, act }) {
    const values = fitInput(fields, given) as Values
    for (const { name, type } of fields) {
      if (type !== 'files') continue
      const globs = [values[name] ?? []].flat() as string[]
      values[name] = await act(given, (executor, work) => executor.readFiles(globs, work))
    }
    return values
  },
}
