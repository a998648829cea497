/** Tells whether parsed JSON or YAML is a suite, a promptfoo config or a list of rows. */
import { assertShallow, refusal } from '@dsh-works/kit/documents/text'
import { assertRowCount, type Content } from '../content.ts'
import { isRecord, parsedValue } from '@dsh-works/kit/documents/scalars'
import { settleSuite } from '../suite-file.ts'

const PROMPTFOO_KEYS = ['prompts', 'providers', 'targets', 'tests', 'defaultTest', 'scenarios']

export function tableOf(items: readonly unknown[], placeOf: (index: number) => string, filename: string): Content {
  assertRowCount(items.length, filename)
  const columns = new Set<string>()
  const rows = items.map((item, index) => {
    const place = placeOf(index)
    if (!isRecord(item))
      throw refusal(`${filename}, ${place}`, 'a row must be an object, with a field for each column.')
    assertShallow(item, `${filename}, ${place}`)
    for (const column in item) columns.add(column)
    return { place, cells: item }
  })
  return { table: { columns: [...columns], rows, warnings: [] } }
}

/** `lineOf` gives the line of a list's item, where the parser knows it. */
export function contentOf(
  document: unknown,
  filename: string,
  lineOf?: (list: unknown[], index: number) => number | undefined,
): Content {
  const rowsOf = (list: unknown[]) =>
    tableOf(list, index => (lineOf ? `line ${lineOf(list, index)}` : `item ${index + 1}`), filename)
  if (Array.isArray(document)) return rowsOf(document)
  if (!isRecord(document)) throw refusal(filename, 'this is neither a suite nor a list of rows.')
  if (!('schemaVersion' in document || 'cases' in document)) {
    if (PROMPTFOO_KEYS.filter(key => key in document).length > 1) {
      assertShallow(document, filename)
      return { promptfoo: parsedValue(document) as Record<string, unknown> }
    }
    // Exports often wrap their rows, as in { "data": [...] }.
    const lists = Object.values(document).filter(value => Array.isArray(value) && isRecord(value[0]))
    if (lists.length === 1) return rowsOf(lists[0] as unknown[])
  }
  if (Array.isArray(document.cases)) assertRowCount(document.cases.length, filename)
  assertShallow(document, filename)
  return { suite: settleSuite(document, filename) }
}
