/** A flow as it is stored and as it is written in a file. The shape admits unfinished flows; a run checks the rest. */
import * as z from 'zod'
import { FLOW_LIMITS } from './limits.ts'
import { flowIdFault } from './rules.ts'

function isShallow(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return true
  return levels > 0 && Object.values(value).every(part => isShallow(part, levels - 1))
}

/** Any JSON value. */
export const FlowValue = z
  .unknown()
  .refine(value => isShallow(value, FLOW_LIMITS.nesting), `nested more than ${FLOW_LIMITS.nesting} levels deep`)

const ID_FAULTS = {
  shape: 'cannot be a name. Use up to 64 letters, digits and underscores, and start with a letter',
  reserved: 'is a reserved word. Choose another name',
}

export const FlowNodeId = z.string().superRefine((id, ctx) => {
  const fault = flowIdFault(id)
  if (fault) ctx.addIssue(`"${id.slice(0, 80)}" ${ID_FAULTS[fault]}`)
})

const text = z.string().max(1_000_000)
const expression = z.string().max(10_000)
const short = z.string().max(200)
const model = z
  .string()
  .max(401)
  .regex(/^[^/]+\/.+$/, 'expected provider/model')

export const FlowField = z.strictObject({
  name: short,
  type: z.enum(['text', 'number', 'list', 'files']).default('text'),
  label: short.optional(),
  default: FlowValue.optional(),
  optional: z.boolean().optional(),
})
export type FlowField = z.infer<typeof FlowField>

const node = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.strictObject({
    id: FlowNodeId,
    type: z.literal(type),
    ...shape,
    timeoutSeconds: z.number().positive().max(604_800).optional(),
    retries: z.int().min(0).max(FLOW_LIMITS.retries).optional(),
    onError: z.enum(['stop', 'continue', 'branch']).optional(),
    note: z.string().max(10_000).optional(),
    position: z.object({ x: z.number(), y: z.number() }).optional(),
  })

const agent = {
  prompt: text,
  system: text.optional(),
  model: model.optional(),
  reasoningEffort: short.optional(),
  temperature: z.number().min(0).max(2).optional(),
  /** With one, the node is a DSH session with tools. */
  preset: short.optional(),
  /** Keeps the session from writing, whatever the run's permission. */
  readOnly: z.boolean().optional(),
  schema: z.record(z.string(), FlowValue).optional(),
}

export const FlowNode = z.discriminatedUnion('type', [
  node('input', { fields: z.array(FlowField).max(100).optional() }),
  node('agent', agent),
  node('map-agent', {
    items: expression,
    ...agent,
    concurrency: z.int().min(1).max(FLOW_LIMITS.concurrency).optional(),
    onItemError: z.enum(['fail', 'null', 'drop']).optional(),
  }),
  node('condition', { when: expression }),
  node('merge', {}),
  node('output', { value: expression.optional() }),
  node('approval', { message: text.optional(), value: expression.optional() }),
  node('command', { command: z.string().max(100_000), env: z.record(short, text).optional(), stdin: text.optional() }),
  node('subflow', {
    /** A key of the file's `subflows`, or the id or name of a stored flow. */
    flow: short,
    input: expression.optional(),
    until: expression.optional(),
    maxRounds: z.int().min(1).max(FLOW_LIMITS.rounds).optional(),
  }),
])
export type FlowNode = z.infer<typeof FlowNode>
export type FlowNodeOf<Type extends FlowNode['type']> = Extract<FlowNode, { type: Type }>

export const FlowEdge = z.strictObject({
  from: short,
  to: short,
  // YAML reads an unquoted true or false as a boolean.
  branch: z
    .preprocess(
      branch => (typeof branch === 'boolean' ? String(branch) : branch),
      z.enum(['true', 'false', 'rejected', 'error']),
    )
    .optional(),
})
export type FlowEdge = z.infer<typeof FlowEdge>

const nodes = z
  .array(FlowNode)
  .max(FLOW_LIMITS.nodes)
  .superRefine((all, ctx) => {
    const seen = new Set<string>()
    for (const { id } of all) {
      if (seen.has(id)) ctx.addIssue(`two nodes have the id "${id}"`)
      seen.add(id)
    }
  })

export const FlowDefinition = z.strictObject({
  schemaVersion: z.literal(1, 'expected 1, the only version that this release reads'),
  name: z.string().trim().min(1).max(200),
  description: z.string().max(10_000).optional(),
  /** Serves nodes that name no model, unless the run names one. */
  model: model.optional(),
  tokenCap: z.int().positive().optional(),
  nodes,
  edges: z.array(FlowEdge).max(FLOW_LIMITS.edges).default([]),
})
export type FlowDefinition = z.infer<typeof FlowDefinition>

/** A flow together with every flow that it runs: what a file holds, and what a run keeps. */
export const FlowBundle = FlowDefinition.extend({
  subflows: z
    .record(short, FlowDefinition.extend({ schemaVersion: FlowDefinition.shape.schemaVersion.default(1) }))
    .optional(),
})
export type FlowBundle = z.infer<typeof FlowBundle>
