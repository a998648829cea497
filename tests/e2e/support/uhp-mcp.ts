/** A loopback MCP server with the tools `lookup` and `erase`: Streamable HTTP at /mcp, SSE at /sse. */
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

const inputSchema = { type: 'object', properties: { word: { type: 'string' } } }

const RESULTS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'mock', version: '1' },
  }),
  'tools/list': () => ({ tools: ['lookup', 'erase'].map(name => ({ name, description: name, inputSchema })) }),
  'tools/call': ({ name, arguments: input }) => ({ content: [{ type: 'text', text: `${name} of ${input.word}` }] }),
}

/** It lasts for one test. Any other path answers 503. */
export async function startMcp() {
  const requests = []
  let feed
  const server = createServer(async (incoming, outgoing) => {
    const { method, url: path, headers } = incoming
    const message = method === 'POST' ? await json(incoming) : {}
    requests.push({ path, headers, ...message })
    const answer =
      message.id !== undefined &&
      JSON.stringify({ jsonrpc: '2.0', id: message.id, result: RESULTS[message.method](message.params) })
    if (path === '/sse') {
      feed = outgoing.writeHead(200, { 'content-type': 'text/event-stream' })
      feed.write('event: endpoint\ndata: /messages\n\n')
    } else if (path === '/messages') {
      outgoing.writeHead(202).end()
      if (answer) feed.write(`event: message\ndata: ${answer}\n\n`)
    } else if (path !== '/mcp') outgoing.writeHead(503).end()
    else if (answer) outgoing.writeHead(200, { 'content-type': 'application/json' }).end(answer)
    else outgoing.writeHead(method === 'POST' ? 202 : 405).end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${server.address().port}`, requests }
}
