/** Flows and runs as files. Everything passes through the redactor. */
import type { FlowBundle, Redactor } from '@dsh-works/core'
import type { ExportPiece } from '@dsh-works/kit'
import { stringify } from 'yaml'
import type { RunRecord, StoredPlan } from './run-store.ts'
import { resultOf } from './runner.ts'

const STEPS_PER_PIECE = 500

const slug = (name: string) =>
  name
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join('-')
    .slice(0, 60) ?? 'flow'

export function exportFlow(bundle: FlowBundle, format: 'json' | 'yaml', redactor: Redactor): ExportPiece {
  const clean = redactor.value(bundle)
  const text = format === 'json' ? `${JSON.stringify(clean, null, 2)}\n` : stringify(clean, { lineWidth: 0 })
  return {
    filename: `${slug(clean.name)}.flow.${format}`,
    mediaType: `application/${format}`,
    text,
    redactions: redactor.count,
  }
}

/** One JSON document: the run, its `flow` and `input`, and its `steps`. */
export function exportRun(record: RunRecord, plan: () => StoredPlan, cursor: number, redactor: Redactor): ExportPiece {
  const json = (value: unknown) => JSON.stringify(redactor.value(value))
  const { steps, next } = record.steps.batch(cursor, STEPS_PER_PIECE)
  let text = steps.map((step, index) => `${cursor === 0 && index === 0 ? '' : ','}\n${json(step)}`).join('')
  if (cursor === 0) {
    const { bundle, input } = plan()
    text = `${json({ ...resultOf(record), flow: bundle, input }).slice(0, -1)},"steps":[${text}`
  }
  if (next === undefined) text += '\n]}\n'
  return {
    filename: `flow-run-${record.run.id}.json`,
    mediaType: 'application/json',
    text,
    redactions: redactor.count,
    next,
  }
}
