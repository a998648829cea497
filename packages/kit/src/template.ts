/** Prompt templates. Values are only ever data: they are written out, never parsed. */
import { messageOf, WorksError } from '@dsh-works/core'
import { Liquid, type Template, toValue } from 'liquidjs'

const MAX_CACHED_TEMPLATES = 1_000

/** A list or an object as JSON, and anything else as it is. */
function asText(output: unknown): unknown {
  const value: unknown = toValue(output)
  return typeof value === 'object' && value !== null ? JSON.stringify(value) : value
}

const liquid = new Liquid({
  strictVariables: true,
  strictFilters: true,
  lenientIf: true,
  ownPropertyOnly: true,
  // An empty table of partials, in place of the file system.
  templates: Object.create(null),
  renderLimit: 1_000,
  memoryLimit: 100_000_000,
  outputEscape: output => String(asText(output) ?? ''),
})

// Liquid's own filters for text would make "[object Object]" of an object.
const TEXT_FILTERS = `append prepend upcase downcase capitalize strip lstrip rstrip strip_newlines truncate truncatewords
  replace replace_first replace_last remove remove_first remove_last split escape url_encode`
for (const name of TEXT_FILTERS.split(/\s+/)) {
  const filter = liquid.filters[name] as (...values: unknown[]) => unknown
  liquid.registerFilter(name, function (...values: unknown[]) {
    return filter.apply(this, values.map(asText))
  })
}
liquid.registerFilter('join', (list: unknown, glue: unknown) =>
  [toValue(list) ?? []]
    .flat()
    .map(asText)
    .join(String(glue ?? ' ')),
)
liquid.registerFilter('raw', asText)

const parsed = new Map<string, Template[]>()

const isPlainText = (source: string): boolean => !/\{[{%]/.test(source)

function withTemplate<Result>(source: string, work: (template: Template[]) => Result): Result {
  try {
    let template = parsed.get(source)
    if (!template) {
      if (parsed.size >= MAX_CACHED_TEMPLATES) parsed.clear()
      parsed.set(source, (template = liquid.parse(source)))
    }
    return work(template)
  } catch (error) {
    throw new WorksError('invalid', messageOf(error))
  }
}

/** Throws an `invalid` failure for bad syntax or an unknown variable. */
export function renderTemplate(source: string, variables: object = {}): string {
  if (isPlainText(source)) return source
  return withTemplate(source, template => liquid.renderSync(template, variables) as string)
}

/** One use of a variable that the text does not define itself. In `a.b.c`, the name is `a` and the field `b`. */
export interface VariableUse {
  name: string
  field?: string
  /** Where the name starts in the text. */
  offset: number
}

/** Throws an `invalid` failure for bad syntax. */
export function templateVariables(source: string): VariableUse[] {
  if (isPlainText(source)) return []
  const { globals } = withTemplate(source, template => liquid.analyzeSync(template, { partials: false }))
  const lineStarts = [0, ...Array.from(source.matchAll(/\n/g), ({ index }) => index + 1)]
  return Object.entries(globals).flatMap(([name, uses]) =>
    uses.map(({ segments: [, field], location: { row, col } }) => ({
      name,
      field: typeof field === 'string' ? field : undefined,
      offset: source.indexOf(name, lineStarts[row - 1]! + col - 1),
    })),
  )
}
