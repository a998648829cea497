/** Connects Flow's methods to its stores and its runner. */
import { type FlowBundle, type FlowResult, WorksError } from '@dsh-works/core'
import {
  createRedactor,
  describeModel,
  type Handlers,
  listCatalog,
  type PluginHost,
  type RunningPlugin,
} from '@dsh-works/kit/host'
import type { FlowApi, RunRequest, StepSummary } from '../api.ts'
import { describeCommand } from '../domain/nodes/command.ts'
import { renameNodes } from '../domain/rename.ts'
import { addToChat } from './chat.ts'
import { exportFlow, exportRun } from './export.ts'
import { FlowStore } from './flow-store.ts'
import { addBundle, bundleOf, fileOf, readFlowFile } from './library.ts'
import { flowService } from './offer.ts'
import { placeOf } from './place.ts'
import { listProblems, Planner } from './planner.ts'
import { RunStore } from './run-store.ts'
import { resultOf, Runner } from './runner.ts'
import { PREVIEW_CHARS } from './step-store.ts'
import { instantiate } from './templates.ts'
import { dshWorkers } from './workers/index.ts'

export { migrations } from './migrations.ts'

const commandsIn = (bundle: FlowBundle): string[] =>
  [bundle, ...Object.values(bundle.subflows ?? {})].flatMap(({ nodes }) =>
    nodes.flatMap(node => (node.type === 'command' ? describeCommand(node) : [])),
  )

export function start(host: PluginHost): RunningPlugin<FlowApi> {
  const { ctx, store } = host
  const flows = new FlowStore(store)
  const runs = new RunStore(store)
  const planner = new Planner(ctx, flows, runs)
  const runner = new Runner(host, runs, dshWorkers(ctx))
  const withoutKeys = async <Value>(value: Value) => (await createRedactor(ctx)).withoutKeys(value)

  /** Runs a flow until it is over or waits for a person, and gives its outputs and usage. Aborting cancels it. */
  async function runFlow(request: RunRequest, signal: AbortSignal): Promise<FlowResult> {
    const planned = await planner.plan(request)
    signal.throwIfAborted()
    const { id } = runner.start(planned)
    const cancel = () => void runner.cancel(id).catch(() => {})
    signal.addEventListener('abort', cancel)
    return runner.outcome(id).finally(() => signal.removeEventListener('abort', cancel))
  }

  async function add(bundle: FlowBundle, arrival: Parameters<typeof addBundle>[2]) {
    const saved = addBundle(flows, await withoutKeys(bundle), arrival)
    const { definition, authorised } = flows.get(saved.id)
    return { ...saved, commands: commandsIn(bundle), problems: await planner.problems(definition, authorised) }
  }

  /** A host that was booted for one command may lack the run's routes, and going on there would fail the run. */
  async function assertCanGoOn(id: string): Promise<void> {
    const record = runs.get(id)
    if (!host.passive || record.owner === null || host.owner.isAlive(record.owner)) return
    const problems = await planner.problems(runs.plan(record).bundle, 'all', record.run)
    if (problems.length === 0) return
    const remedy = 'Give the --routes and keys that it started with; the routes must list its models.'
    throw new WorksError(
      'invalid',
      `The run cannot go on here, and was left as it is. ${remedy}\n${listProblems(problems)}`,
    )
  }

  const withStream = (id: string) => (step: StepSummary) => ({
    ...step,
    preview: runner.streamedText(id, step.path)?.slice(-PREVIEW_CHARS) ?? step.preview,
  })

  const handlers: Handlers<FlowApi> = {
    'flow/watch': ({ cursor }, signal) => store.watch(cursor, signal),
    'flow/catalog': () => listCatalog(ctx),
    'flow/describeModel': model => describeModel(ctx, model),
    'flow/place': async ({ sessionId }) => ({
      ...(await placeOf(ctx, sessionId)),
      focus: sessionId === undefined ? undefined : flows.focusOf(sessionId),
    }),

    'flow/list': () => flows.list(),
    'flow/get': ({ id, revision }) => flows.get(id, revision),
    'flow/put': async ({ id, revision, origin, ...document }) =>
      flows.save(await withoutKeys(document), { over: id === undefined ? undefined : { id, revision }, origin }),
    'flow/delete': ({ id }) => {
      flows.delete(id)
      return {}
    },
    'flow/versions': ({ id, offset, limit }) => flows.versions(flows.get(id).id, offset, limit),
    'flow/fromTemplate': async ({ template, ...words }) => {
      const { bundle, cwd } = await instantiate(ctx, template)
      return addBundle(flows, { ...bundle, ...words }, { origin: 'template', allowCommands: true, cwd })
    },
    'flow/import': async ({ id, allowCommands, ...file }) =>
      add(await readFlowFile(file), { origin: 'import', over: id, allowCommands }),
    'flow/export': async ({ id, format }) => exportFlow(fileOf(flows, id), format, await createRedactor(ctx)),
    'flow/check': async ({ definition, authorised, pins, runId }) => ({
      problems: await planner.problems(definition, authorised),
      stale: runId ? [...planner.stale(runs.get(runId), { bundle: bundleOf(flows, definition), pins })] : [],
    }),
    'flow/rename': ({ names, ...graph }) => renameNodes(graph, new Map(Object.entries(names))),

    'flow/run': async request => runner.start(await planner.plan(request)),
    'flow/cancel': ({ id }) => runner.cancel(id),

    'flow.runs/list': ({ flowId, offset, limit }) => runs.list(flowId, offset, limit),
    'flow.runs/waiting': () => ({ count: runs.open().filter(({ steps }) => steps.holds().length > 0).length }),
    'flow.runs/get': ({ id }) => {
      const record = runs.get(id)
      return { ...resultOf(record), steps: record.steps.children('').map(withStream(id)), holds: record.steps.holds() }
    },
    'flow.runs/graph': ({ id }) => runs.plan(runs.get(id)),
    'flow.runs/steps': ({ id, parent, offset, limit }) => {
      const { steps } = runs.get(id)
      return { total: steps.countChildren(parent), items: steps.children(parent, offset, limit).map(withStream(id)) }
    },
    'flow.runs/step': ({ id, path }) => {
      const { steps } = runs.get(id)
      const step = steps.find(path)
      if (!step) throw new WorksError('not-found', `The run has no step "${path}".`)
      return { ...steps.withTotal(step), text: runner.streamedText(id, path) }
    },
    'flow.runs/decide': async ({ id, path, ...decision }) => {
      await assertCanGoOn(id)
      return runner.decide(id, path, await withoutKeys(decision))
    },
    'flow.runs/resume': async ({ id }) => {
      await assertCanGoOn(id)
      return runner.resume(id)
    },
    // The commands of a graph that has run were authorised for that run, and perhaps for it alone.
    'flow.runs/recover': ({ id }) => addBundle(flows, runs.plan(runs.get(id)).bundle, { origin: 'restore' }),
    'flow.runs/delete': ({ id }) => {
      runs.delete(id)
      return {}
    },
    'flow.runs/export': async ({ id, cursor }) => {
      const redactor = await createRedactor(ctx, [runs.get(id).run.cwd])
      const record = runs.get(id)
      return exportRun(record, () => runs.plan(record), cursor, redactor)
    },
  }

  const inChat = addToChat(ctx, { flows, runFlow, draft: (bundle, over) => add(bundle, { origin: 'agent', over }) })
  return {
    handlers,
    service: flowService({ store, flows, runs, planner, runner }),
    stop() {
      for (const withdraw of inChat) withdraw()
      return runner.stop()
    },
  }
}
