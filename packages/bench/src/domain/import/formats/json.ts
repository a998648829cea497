/** JSON, and JSON Lines. Each is often saved under the other's ending, so the first line tells them apart. */
import { parseJson } from '@dsh-works/kit/documents/json'
import { assertRowCount, type Format } from '../content.ts'
import { contentOf, tableOf } from './document.ts'

const readDocument: Format = (text, filename) => contentOf(parseJson(text, filename), filename)

const readLines: Format = (text, filename) => {
  const lines = text.split('\n').flatMap((line, index) => (line.trim() ? { line, number: index + 1 } : []))
  assertRowCount(lines.length, filename)
  const items = lines.map(({ line, number }) => parseJson(line, filename, number))
  return tableOf(items, index => `line ${lines[index]!.number}`, filename)
}

export const json: Format = (text, filename) =>
  (/^\s*\{.*\}[ \t]*\n\s*\{/.test(text) ? readLines : readDocument)(text, filename)

export const jsonLines: Format = (text, filename) =>
  (/^\s*\[\s*\{(?!"role")/.test(text) ? readDocument : readLines)(text, filename)
