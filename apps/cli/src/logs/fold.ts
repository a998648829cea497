/** Folds standard input. */
import { WorksError } from '@dsh-works/core'
import { foldLines, LogReader } from '@dsh-works/jev/logs'
import { printJson } from '../output.ts'

interface Options {
  maxBytes?: number
  keep?: string[]
  slowMs?: number
  json?: true
}

/** Windows PowerShell saves output as UTF-16, after a byte-order mark. */
const ENCODINGS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' }

export async function foldInput({ keep, json, ...options }: Options): Promise<void> {
  if (process.stdin.isTTY) throw new WorksError('invalid', 'Pipe a log in, as in: npm test 2>&1 | dsh-works logs fold')
  const reader = new LogReader()
  let decoder: InstanceType<typeof TextDecoder> | undefined
  let inputBytes = 0
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    decoder ??= new TextDecoder(ENCODINGS[chunk.toString('hex', 0, 2)] ?? 'utf-8')
    inputBytes += chunk.length
    reader.push(decoder.decode(chunk, { stream: true }))
  }
  const { text, gaps } = foldLines(reader.push(decoder?.decode() ?? '').end(), { ...options, names: keep })
  if (!json) return void process.stdout.write(text)
  printJson({
    text,
    inputBytes,
    outputBytes: Buffer.byteLength(text),
    folded: gaps.map(({ from, to }) => ({ from, to })),
  })
}
