/** Files and values named on the command line. */
import { readFileSync, statSync } from 'node:fs'
import { InvalidArgumentError } from '@commander-js/extra-typings'
import { messageOf, parseOrRefuse, WorksError } from '@dsh-works/core'
import { decodeFile } from '@dsh-works/kit'
import { readDocument } from '@dsh-works/kit/documents/read'
import type * as z from 'zod'

const MAX_SETTINGS_BYTES = 4 * 1024 * 1024

export function readText(path: string, maxBytes: number): string {
  let bytes: Uint8Array
  try {
    if (statSync(path).size > maxBytes) throw new Error(`it is larger than the limit of ${maxBytes / 1024 / 1024} MB`)
    bytes = readFileSync(path)
  } catch (error) {
    throw new WorksError('invalid', `${path} cannot be read: ${messageOf(error)}`)
  }
  return decodeFile(bytes, path)
}

/** A small JSON or YAML file. */
export function readSettings<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema> {
  return parseOrRefuse(schema, readDocument(readText(path, MAX_SETTINGS_BYTES), path), path)
}

export const wholeNumber = (min: number, max: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text)
  throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`)
}

export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value]

/** Calls `handler` on Ctrl-C and its like, in place of ending the process, until the returned function is called. */
export function onInterrupt(handler: () => void): () => void {
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
  for (const signal of signals) process.on(signal, handler)
  return () => signals.forEach(signal => process.off(signal, handler))
}
