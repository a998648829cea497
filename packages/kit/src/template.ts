/** Prompt templates. Values are only ever data: they are written out, never parsed. */
import { messageOf, WorksError } from '@dsh-works/core'
import { Liquid, type Template, toValue } from 'liquidjs'

const MAX_CACHED_TEMPLATES = 1_000

const liquid = new Liquid({
  strictVariables: true,
  strictFilters: true,
  lenientIf: true,
  ownPropertyOnly: true,
  // An empty table of partials, in place of the file system.
  templates: {},
  renderLimit: 1_000,
  memoryLimit: 100_000_000,
  outputEscape: (output: unknown) => {
    const value: unknown = toValue(output)
    return typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '')
  },
})

const parsed = new Map<string, Template[]>()

/** Throws an `invalid` failure for bad syntax or an unknown variable. */
export function renderTemplate(source: string, variables: object = {}): string {
  if (!/\{[{%]/.test(source)) return source
  try {
    let template = parsed.get(source)
    if (!template) {
      if (parsed.size >= MAX_CACHED_TEMPLATES) parsed.clear()
      parsed.set(source, (template = liquid.parse(source)))
    }
    return liquid.renderSync(template, variables) as string
  } catch (error) {
    throw new WorksError('invalid', messageOf(error))
  }
}
