/** Tools that a plugin offers to agents in chat. Unattended sessions never get them. */
import type { Context } from '@deepseek-ai/cordis'
import type { ToolDefinition, ToolRunContext } from '@deepseek-ai/dsh-tools'
import { parseOrRefuse } from '@dsh-works/core'
import * as z from 'zod'

export interface AgentTool<Parameters extends z.ZodObject> {
  /** The prefix is how unattended sessions know to withhold it. */
  name: `works_${string}`
  description: string
  parameters: Parameters
  /** What it gives is the text that the model reads; what it throws is the tool's error. */
  run(input: z.output<Parameters>, call: ToolRunContext): string | Promise<string>
}

/** Gives the function that withdraws the tool. It also goes when the plugin unloads. */
export function addAgentTool<Parameters extends z.ZodObject>(ctx: Context, tool: AgentTool<Parameters>): () => void {
  const { $schema: _dialect, ...parameters } = z.toJSONSchema(tool.parameters, { io: 'input' })
  const definition: ToolDefinition = {
    name: tool.name,
    description: tool.description,
    parameters,
    output: { schema: { type: 'string' }, render: (_input, text) => [{ type: 'text', text: String(text) }] },
    execute: async (input, call) => tool.run(parseOrRefuse(tool.parameters, input, 'The call'), call),
  }
  return ctx.get('tools')?.register(definition) ?? (() => {})
}
