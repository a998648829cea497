/** JSON, with the line of a fault, and with numbers remembered as they were written. */
import { messageOf } from '@dsh-works/core'
import { asWritten } from './scalars.ts'
import { countLineFeeds, MAX_NESTING, refusal } from './text.ts'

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

export function parseJson(text: string, filename: string, firstLine = 1): unknown {
  try {
    return JSON.parse(text, FRAGILE_NUMBER.test(text) ? keepWritten : undefined)
  } catch (error) {
    if (error instanceof RangeError) throw refusal(filename, `it is nested more than ${MAX_NESTING} levels deep.`)
    const message = messageOf(error)
    const line = firstLine + countLineFeeds(text.slice(0, positionOf(message, text)))
    const cause = message.replace(/(?: in JSON)? at position .*| is not valid JSON$/s, '').replace(/\s+/g, ' ')
    throw refusal(`${filename}, line ${line}`, `this is not valid JSON. ${cause}.`)
  }
}
