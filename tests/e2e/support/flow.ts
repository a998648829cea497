/** Flow's API, as the end-to-end tests use it. */
import { isFlowRunBusy } from '@dsh-works/core'
import type { FlowApi } from '@dsh-works/flow/api'
import type { Dsh } from './host.ts'

export { flowOf, INPUT, MERGE, OUTPUT, when } from '../../../packages/flow/tests/support.ts'

/** The example of the manual. */
export const TRIAGE = {
  schemaVersion: 1,
  name: 'Triage',
  nodes: [
    { id: 'input', type: 'input' },
    {
      id: 'kind',
      type: 'agent',
      prompt: 'Classify: {{ input.text }}',
      schema: { type: 'object', required: ['label'], properties: { label: { enum: ['bug', 'idea'] } } },
    },
    { id: 'isBug', type: 'condition', when: "kind.label == 'bug'" },
    { id: 'each', type: 'map-agent', items: 'input.files', prompt: 'Check {{ item }}', concurrency: 4 },
    { id: 'thanks', type: 'agent', prompt: 'Thank the author of {{ input.text }}' },
    { id: 'all', type: 'merge' },
    { id: 'out', type: 'output' },
  ],
  edges: [
    { from: 'input', to: 'kind' },
    { from: 'kind', to: 'isBug' },
    { from: 'isBug', to: 'each', branch: 'true' },
    { from: 'isBug', to: 'thanks', branch: 'false' },
    { from: 'each', to: 'all' },
    { from: 'thanks', to: 'all' },
    { from: 'all', to: 'out' },
  ],
}

/** Classifies by the word "crash", hangs on "hang", fails on "break", and otherwise echoes. */
export function echo({ prompt }) {
  if (prompt.startsWith('Classify')) return `{"label": "${prompt.includes('crash') ? 'bug' : 'idea'}"}`
  if (prompt.startsWith('hang')) return { text: 'half an answer ', end: 'hang' }
  if (prompt.startsWith('break')) return { error: { status: 400, message: 'No such thing' } }
  return { text: `<${prompt}>`, usage: { input: 10, output: 5 } }
}

export const statusesOf = run => Object.fromEntries(run.steps.map(({ path, status }) => [path, status]))

export function flowsOf(dsh: Dsh) {
  const call = dsh.client<FlowApi>()

  /** Waits until the run is over or needs a person. */
  async function rested({ id }) {
    for (let cursor; ;) {
      ;({ cursor } = await call('flow/watch', { cursor }))
      const run = await call('flow.runs/get', { id })
      if (!isFlowRunBusy(run)) return run
    }
  }

  const start = (definition, settings = {}) => call('flow/run', { definition, cwd: dsh.folder, ...settings })
  return {
    call,
    rested,
    start,
    run: async (definition, settings = {}) => rested(await start(definition, settings)),
    prompts: () => dsh.model.requests.map(({ prompt }) => prompt),
  }
}
