/** JSON, and JSON Lines. Each is often saved under the other's ending, so the first line tells them apart. */
import { BENCH_LIMITS, messageOf } from '@dsh-works/core'
import { assertRowCount, countLineFeeds, type Format, refusal } from '../content.ts'
import { asWritten } from '../scalars.ts'
import { contentOf, tableOf } from './document.ts'

/** A number that may not print as it was written. A reviver is slow, so it runs only on text that has one. */
const FRAGILE_NUMBER = /[:,[]\s*-?(?:\d+\.\d*0\b|[\d.]{16}|[\d.]+[eE]|0\.0{6})/

const keepWritten = (_key: string, value: unknown, context?: { source?: string }): unknown =>
  typeof value === 'number' && context?.source ? asWritten(value, context.source) : value

/** V8 gives a position for some faults, and for the others the ten characters on each side. */
function positionOf(message: string, text: string): number {
  const [, position] = /at position (\d+)/.exec(message) ?? []
  if (position) return Number(position)
  const [, cutBefore, excerpt] =
    /^Unexpected token .+?, (\.\.\.)?"(.*)"(?:\.\.\.)? is not valid JSON$/s.exec(message) ?? []
  return excerpt ? text.indexOf(excerpt) + (cutBefore ? 10 : 0) : text.trimEnd().length
}

function parseJson(text: string, filename: string, firstLine: number): unknown {
  try {
    return JSON.parse(text, FRAGILE_NUMBER.test(text) ? keepWritten : undefined)
  } catch (error) {
    if (error instanceof RangeError)
      throw refusal(filename, `it is nested more than ${BENCH_LIMITS.nesting} levels deep.`)
    const message = messageOf(error)
    const line = firstLine + countLineFeeds(text.slice(0, positionOf(message, text)))
    const cause = message.replace(/(?: in JSON)? at position .*| is not valid JSON$/s, '').replace(/\s+/g, ' ')
    throw refusal(`${filename}, line ${line}`, `this is not valid JSON. ${cause}.`)
  }
}

const readDocument: Format = (text, filename) => contentOf(parseJson(text, filename, 1), filename)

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
