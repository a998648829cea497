/** What one plugin offers to others. Each is optional: a user of one hides the feature when it is absent. */
import type { ModelRef, Usage } from './model.ts'

export interface FlowName {
  id: string
  name: string
}

export interface FlowFacts extends FlowName {
  /** Pass it to `run`, so that an edit made meanwhile does not change what is run. */
  revision: number
  /** The models that its nodes name, its subflows' included. */
  models: ModelRef[]
}

export interface FlowTask {
  flowId: string
  /** The current one by default. */
  revision?: number
  /** The value of the Input node's first text field, or `input.text` if it declares none. */
  text: string
  cwd: string
  /** Serves the nodes that name no model. */
  model?: ModelRef
  /** Nobody watches: sessions are unattended and hidden, and the run is not kept among Flow's own. */
  unattended: boolean
  /** Aborting cancels the run, and the task rejects once that has stopped. A crash never resumes it unasked. */
  signal: AbortSignal
  /** With a line on what the flow is doing now. */
  onProgress?(progress: { activity: string; needsPerson: boolean }): void
}

export interface FlowAnswer {
  /** The one live Output's value, as JSON unless it is text; with several, a JSON object by node id. */
  text: string
  /** Absent when a provider reported none. */
  usage?: Usage
  /** Why the run did not complete. */
  failure?: string
}

export interface FlowService {
  list(): Promise<FlowName[]>
  /** Refuses a flow that is invalid or has unauthorised commands; if `unattended`, also one that waits for a person. */
  describe(flowId: string, use: Pick<FlowTask, 'unattended' | 'model'>): Promise<FlowFacts>
  run(task: FlowTask): Promise<FlowAnswer>
}

/** By the name of the plugin that offers it. */
export interface PluginServices {
  flow: FlowService
}
