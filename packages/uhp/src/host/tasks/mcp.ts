/**
 * The tools of an MCP server, for one task. DSH's own client allows a server's name once in a process, which would
 * stop a second session of the same harness, and has no SSE transport.
 */
import { createHash } from 'node:crypto'
import type { ToolDefinition } from '@deepseek-ai/dsh-tools'
import { proxyFetch } from '@dsh-works/kit/host/proxy-fetch'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js'
import manifest from '../../../package.json' with { type: 'json' }
import { type McpServer, serverKey } from '../../domain/harness.ts'

const CONNECT_MS = 10_000
const CALL_MS = 300_000
const GOODBYE_MS = 1_000
const MAX_RESPONSE_BYTES = 64 * 1024 * 1024
const MAX_TOOLS = 1_000
/** Providers refuse a longer name. */
const MAX_NAME_CHARS = 64

export interface Connection {
  /** `ownName` is the server's name for the tool. */
  tools: { ownName: string; definition: ToolDefinition }[]
  close(): Promise<void>
}

function toolName(server: McpServer, tool: Tool): string {
  const name = `mcp__${serverKey(server.name)}__${tool.name}`
  if (name.length <= MAX_NAME_CHARS && /^[\w-]+$/.test(name)) return name
  const tag = createHash('sha256').update(name).digest('hex').slice(0, 8)
  return `${name.replace(/[^\w-]/g, '_').slice(0, MAX_NAME_CHARS - tag.length - 1)}_${tag}`
}

function textOf({ content, structuredContent }: CallToolResult): string {
  if (content.length === 0 && structuredContent) return JSON.stringify(structuredContent)
  const texts = content.map(part => {
    if (part.type === 'text') return part.text
    if (part.type === 'resource_link') return part.uri
    return part.type === 'resource' && 'text' in part.resource ? part.resource.text : `[${part.type} content left out]`
  })
  return texts.join('\n')
}

const definitionOf = (client: Client, server: McpServer, tool: Tool): ToolDefinition => ({
  name: toolName(server, tool),
  description: tool.description ?? tool.name,
  parameters: tool.inputSchema,
  output: { schema: { type: 'string' }, render: (_input, text) => [{ type: 'text', text: String(text) }] },
  async execute(input, { signal }) {
    const call = { name: tool.name, arguments: input as Record<string, unknown> }
    const result = (await client.callTool(call, undefined, { signal, timeout: CALL_MS })) as CallToolResult
    if (result.isError) throw new Error(textOf(result))
    return textOf(result)
  },
})

/** An event stream may rightly stay silent for a whole task. */
const fetchOnce = proxyFetch({ bodyTimeout: 0, maxResponseSize: MAX_RESPONSE_BYTES, redirect: 'error' })

function transportTo({ url, transport, auth, headers }: McpServer) {
  const bearer = auth ? { Authorization: `Bearer ${auth.replace(/^Bearer +/i, '')}` } : undefined
  const Transport = transport === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport
  return new Transport(new URL(url), { fetch: fetchOnce, requestInit: { headers: { ...headers, ...bearer } } })
}

/** The SDK waits without limit for a server that accepts a connection and then says nothing. */
function within<Result>(signal: AbortSignal, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason))
    work.then(resolve, reject)
  })
}

export async function connect(server: McpServer, stop: AbortSignal): Promise<Connection> {
  stop.throwIfAborted()
  const client = new Client({ name: 'dsh-works-uhp', version: manifest.version })
  const transport = transportTo(server)

  async function discover(): Promise<Tool[]> {
    await client.connect(transport)
    const tools = new Map<string, Tool>()
    let cursor: string | undefined
    do {
      const page = await client.listTools({ cursor })
      for (const tool of page.tools) tools.set(tool.name, tool)
      cursor = page.nextCursor
    } while (cursor && tools.size < MAX_TOOLS)
    return [...tools.values()]
  }

  async function close(): Promise<void> {
    if ('terminateSession' in transport)
      await within(AbortSignal.timeout(GOODBYE_MS), transport.terminateSession()).catch(() => {})
    await client.close().catch(() => {})
  }

  const late = new AbortController()
  const timer = setTimeout(() => late.abort(new Error(`no answer within ${CONNECT_MS / 1000} s`)), CONNECT_MS)
  try {
    const tools = await within(AbortSignal.any([stop, late.signal]), discover())
    return { tools: tools.map(tool => ({ ownName: tool.name, definition: definitionOf(client, server, tool) })), close }
  } catch (error) {
    await close()
    throw error
  } finally {
    clearTimeout(timer)
  }
}
