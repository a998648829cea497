/** Flow's methods. */
import {
  FLOW_LIMITS,
  FlowBundle,
  FlowDefinition,
  FlowNodeId,
  FlowPermission,
  FlowResult,
  FlowRun,
  FlowStep,
  FlowValue,
  ModelRef,
} from '@dsh-works/core'
import { type Api, Catalog, ExportPiece, ModelDetails, watchMethod } from '@dsh-works/kit'
import * as z from 'zod'

const id = z.string().min(1).max(200)
const path = z.string().max(2_000)
const nothing = z.strictObject({})
const byId = z.strictObject({ id })
const page = { offset: z.int().nonnegative().default(0), limit: z.int().min(1).max(500).default(50) }
const pageOf = <Item extends z.ZodType>(item: Item) => z.object({ total: z.int(), items: z.array(item) })
const pins = z.record(FlowNodeId, FlowValue)
const graph = FlowDefinition.pick({ nodes: true, edges: true })

/** What the Studio edits, and what a version holds. */
export const FlowDocument = z.object({
  definition: FlowDefinition,
  /** The `flowCommandKey` of each command that a person wrote or authorised. */
  authorised: z.array(z.string()).max(FLOW_LIMITS.nodes).default([]),
  /** Values that stand in for nodes, in runs from the Studio. */
  pins: pins.default({}),
})
export type FlowDocument = z.infer<typeof FlowDocument>

export const StoredFlow = FlowDocument.extend({
  id,
  revision: z.int(),
  /** The sample project of a flow that was made from a template. */
  cwd: z.string().optional(),
})
export type StoredFlow = z.infer<typeof StoredFlow>

export const FlowSummary = z.object({
  id,
  name: z.string(),
  description: z.string().optional(),
  nodes: z.int(),
  revision: z.int(),
  updatedAt: z.string(),
})
export type FlowSummary = z.infer<typeof FlowSummary>

export const FlowVersion = FlowSummary.extend({ origin: z.enum(['edit', 'restore', 'import', 'agent', 'template']) })
export type FlowVersion = z.infer<typeof FlowVersion>

export const FlowFile = z.strictObject({ filename: id, text: z.string().max(FLOW_LIMITS.fileBytes) })
export type FlowFile = z.infer<typeof FlowFile>

export const TemplateId = z.enum(['review', 'fix', 'panel', 'triage'])
export type TemplateId = z.infer<typeof TemplateId>

export const Problem = z.object({
  /** A node of the top flow. A problem inside a subflow is its Subflow node's. */
  node: z.string().optional(),
  message: z.string(),
})
export type Problem = z.infer<typeof Problem>

export const RunRequest = z.strictObject({
  /** What to run: a stored flow by id or name, a file, or a definition. With none, the graph of the run `from`. */
  id: id.optional(),
  file: FlowFile.optional(),
  definition: FlowBundle.optional(),
  input: FlowValue.optional(),
  cwd: z.string().min(1).max(4_000).optional(),
  permission: FlowPermission.optional(),
  /** A chat session, whose folder and permission the run takes. */
  sessionId: id.optional(),
  model: FlowDefinition.shape.model,
  tokenCap: FlowDefinition.shape.tokenCap,
  /** Authorises every command, for this run alone. */
  allowCommands: z.boolean().optional(),
  unattended: z.boolean().optional(),
  /** An earlier run. This one takes its input and settings, and each of its results that is not stale. */
  from: id.optional(),
  /** Runs this node, and what it still needs. */
  only: id.optional(),
  pins: pins.optional(),
})
export type RunRequest = z.infer<typeof RunRequest>

/** A step without its input and value. Its usage includes that of its items or rounds. */
export const StepSummary = FlowStep.omit({ input: true, value: true }).extend({
  /** The start of its value, or the end of what its model is writing. */
  preview: z.string().optional(),
})
export type StepSummary = z.infer<typeof StepSummary>

export const RunState = FlowResult.extend({
  /** The steps of the top flow, in the order in which they began. */
  steps: z.array(StepSummary),
  /** The steps, at any depth, that wait for a person. */
  holds: z.array(StepSummary),
})
export type RunState = z.infer<typeof RunState>

export const flowApi = {
  'flow/watch': watchMethod,
  'flow/catalog': { request: nothing, result: Catalog },
  'flow/describeModel': { request: ModelRef, result: ModelDetails },
  /** Where a run would work. With a session, also the flow that it last drafted or ran. */
  'flow/place': {
    request: z.strictObject({ sessionId: id.optional() }),
    result: z.object({
      cwd: z.string(),
      permission: FlowPermission,
      focus: z.object({ flowId: id, at: z.number() }).optional(),
    }),
  },

  /** Last changed first. */
  'flow/list': { request: nothing, result: z.array(FlowSummary) },
  /** By id or name. With `revision`, that version. */
  'flow/get': { request: z.strictObject({ id, revision: z.int().optional() }), result: StoredFlow },
  /** Without `id`, a new flow. With one, `revision` is the one that this replaces, or the answer is a `conflict`. */
  'flow/put': {
    request: z.strictObject({
      id: id.optional(),
      revision: z.int().optional(),
      ...FlowDocument.shape,
      origin: z.enum(['edit', 'restore']).default('edit'),
    }),
    result: FlowSummary,
  },
  /** Its runs stay, each with its own copy of the graph. */
  'flow/delete': { request: byId, result: nothing },
  'flow/versions': { request: z.strictObject({ id, ...page }), result: pageOf(FlowVersion) },
  'flow/fromTemplate': {
    request: FlowDefinition.pick({ name: true, description: true }).partial().extend({ template: TemplateId }),
    result: FlowSummary,
  },
  /** As a new flow, or as the next version of `id`. Its commands are off, unless `allowCommands` is set. */
  'flow/import': {
    request: FlowFile.extend({ id: id.optional(), allowCommands: z.boolean().default(false) }),
    result: FlowSummary.extend({ commands: z.array(z.string()), problems: z.array(Problem) }),
  },
  'flow/export': {
    request: z.strictObject({ id, format: z.enum(['json', 'yaml']).default('json') }),
    result: ExportPiece,
  },
  /** With `runId`, also the nodes whose results in that run are stale. */
  'flow/check': {
    request: z.strictObject({ ...FlowDocument.shape, runId: id.optional() }),
    result: z.object({ problems: z.array(Problem), stale: z.array(z.string()) }),
  },
  /** Gives the nodes and edges with new ids, by old id. It stores nothing. */
  'flow/rename': { request: graph.extend({ names: z.record(id, FlowNodeId) }), result: graph },

  /** Answers at once. A flow with problems is refused. */
  'flow/run': { request: RunRequest, result: FlowRun },
  /** Answers once the work has stopped, unless another host is doing it. */
  'flow/cancel': { request: byId, result: FlowRun },

  /** Newest first. */
  'flow.runs/list': { request: z.strictObject({ flowId: id.optional(), ...page }), result: pageOf(FlowRun) },
  'flow.runs/waiting': { request: nothing, result: z.object({ count: z.int() }) },
  /** `outputs` is empty while the run is at work. */
  'flow.runs/get': { request: byId, result: RunState },
  'flow.runs/graph': { request: byId, result: z.object({ bundle: FlowBundle, input: z.unknown() }) },
  /** The steps of one Map Agent or Subflow, or of the top flow. */
  'flow.runs/steps': {
    request: z.strictObject({ id, parent: path.default(''), ...page }),
    result: pageOf(StepSummary),
  },
  /** `text` is what its model is writing. */
  'flow.runs/step': { request: z.strictObject({ id, path }), result: FlowStep.extend({ text: z.string().optional() }) },
  /** Answers an approval. For an interrupted step, `approve` runs it again, and otherwise it fails. */
  'flow.runs/decide': {
    request: z.strictObject({ id, path, approve: z.boolean(), value: FlowValue.optional() }),
    result: FlowRun,
  },
  /** Takes over a run whose host died. Only a command's temporary host needs to be asked. */
  'flow.runs/resume': { request: byId, result: FlowRun },
  /** Stores the graph that a run ran as a new flow. */
  'flow.runs/recover': { request: byId, result: FlowSummary },
  'flow.runs/delete': { request: byId, result: nothing },
  'flow.runs/export': {
    request: z.strictObject({ id, cursor: z.int().nonnegative().default(0) }),
    result: ExportPiece,
  },
} satisfies Api

export type FlowApi = typeof flowApi
