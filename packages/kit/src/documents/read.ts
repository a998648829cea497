/** A JSON or YAML file as plain values. */
import { parseJson } from './json.ts'
import { parsedValue } from './scalars.ts'
import { assertShallow, normalised, refusal, unfenced } from './text.ts'
import { parseYaml } from './yaml.ts'

/** JSON if the name says so, and otherwise YAML, which JSON also is. A fault is refused with its line. */
export function readDocument(saved: string, filename: string): unknown {
  const text = unfenced(normalised(saved))
  if (!text.trim()) throw refusal(filename, 'the file is empty.')
  const value = /\.json$/i.test(filename) ? parseJson(text, filename) : parseYaml(text, filename).value
  assertShallow(value, filename)
  return parsedValue(value)
}
