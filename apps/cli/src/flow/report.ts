/** Follows a run in the terminal, and shows how it ended. */
import { setTimeout as sleep } from 'node:timers/promises'
import { type FlowStep, totalTokens, formatDuration, isFlowRunBusy } from '@dsh-works/core'
import type { FlowApi, RunState, StepSummary } from '@dsh-works/flow/api'
import type { Client } from '@dsh-works/kit'
import type { HostChoice } from '../host.ts'
import { onInterrupt } from '../input.ts'
import { note, print, printJson } from '../output.ts'

export type Flow = Client<FlowApi>

const MAX_PAUSE_MS = 1_000

const asText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value, null, 2))

function stepLine({ path, status, source, error, usage, progress, startedAt, finishedAt }: StepSummary): string {
  const facts = [
    source ?? status,
    progress?.failed && `${progress.failed} of ${progress.total} items failed`,
    finishedAt && formatDuration(finishedAt - startedAt),
    usage && `${totalTokens(usage)} tokens`,
    error,
  ]
  return `  ${path}: ${facts.filter(Boolean).join(', ')}`
}

type Options = Pick<HostChoice, 'url' | 'routes'> & { json?: boolean }

/** What takes the next command to the same host. The address is not repeated, since it can hold a token. */
const hostFlags = ({ url, routes }: Options) => (url ? ' --url ADDRESS' : routes ? ` --routes '${routes}'` : '')

function noteHold(id: string, { path, status, input }: FlowStep, options: Options): void {
  const { message, value } = input as { message?: string; value?: unknown }
  if (status === 'interrupted') note(`${path} was interrupted, and may have done part of its work.`)
  else note(`${path} waits for approval. ${message}\n${asText(value)}`)
  note(`To go on: dsh-works flow approve ${id} '${path}'${hostFlags(options)} (or reject)`)
}

export async function showRun(flow: Flow, run: RunState, options: Options): Promise<void> {
  const { id, status, failure, usage, outputs, holds } = run
  note(`Run ${id}: ${status}, ${totalTokens(usage)} tokens.${failure ? ` ${failure}` : ''}`)
  for (const { path } of holds) noteHold(id, await flow('flow.runs/step', { id, path }), options)
  if (isFlowRunBusy(run)) note(`If its host has ended: dsh-works flow resume ${id}${hostFlags(options)} (or cancel)`)
  if (status === 'failed' || status === 'cancelled') note(`To keep what is done, run the flow with: --from ${id}`)
  if (options.json) return printJson(run)
  const entries = Object.entries(outputs)
  for (const [node, value] of entries) print(entries.length === 1 ? asText(value) : `${node}:\n${asText(value)}\n`)
}

/** Until it is over or waits for a person. Ctrl-C cancels the run and keeps what is done. */
export async function followRun(flow: Flow, id: string, options: Options): Promise<void> {
  const stopListening = onInterrupt(() => void flow('flow/cancel', { id }).catch(() => {}))
  const noted = new Set<string>()
  let run: RunState
  let cursor: number | undefined
  try {
    do {
      ;({ cursor } = await flow('flow/watch', { cursor }))
      const askedAt = performance.now()
      run = await flow('flow.runs/get', { id })
      const ended = run.steps.filter(
        ({ path, status }) => !noted.has(path) && !/running|waiting|interrupted/.test(status),
      )
      for (const { path } of ended) noted.add(path)
      if (ended.length > 0) note(ended.map(stepLine).join('\n'))
      // Listing the steps of a large flow takes the host's time away from running them.
      if (isFlowRunBusy(run)) await sleep(Math.min(MAX_PAUSE_MS, (performance.now() - askedAt) * 5))
    } while (isFlowRunBusy(run))
  } finally {
    stopListening()
  }
  await showRun(flow, run, options)
  if (run.status !== 'completed') process.exitCode = 1
}
