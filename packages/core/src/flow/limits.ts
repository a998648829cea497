/** The sizes past which a flow or a run is refused. */
export const FLOW_LIMITS = {
  fileBytes: 8 * 1024 * 1024,
  nodes: 10_000,
  edges: 50_000,
  subflows: 100,
  /** Of subflows within subflows. */
  depth: 10,
  rounds: 100,
  items: 50_000,
  concurrency: 64,
  retries: 10,
  /** Nodes and items of one run, over all its rounds. */
  steps: 200_000,
  /** Of one node's value, as JSON. */
  valueChars: 16_000_000,
  /** Of a value, a schema or an input. */
  nesting: 64,
  inputFiles: 5_000,
  /** DSH's own limit. */
  commandSeconds: 600,
} as const
