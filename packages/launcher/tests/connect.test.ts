import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, it, onTestFinished } from 'vitest'
import { connect } from '../src/index.ts'

/** Shaped like newer DSH versions, which exchange the token in their address for a cookie. */
async function hostWithLogin() {
  const server = createServer(({ url, headers }, response) => {
    if (url === '/?token=right')
      response.writeHead(303, { location: '/', 'set-cookie': 'dsh-auth-x=signed; HttpOnly' }).end()
    else if (headers.cookie !== 'dsh-auth-x=signed') response.writeHead(401).end()
    else if (url !== '/api/known/method') response.writeHead(404).end()
    else response.end(JSON.stringify({ result: { ok: true, value: 1 } }))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return `http://127.0.0.1:${server.address().port}`
}

it('logs in with the printed address, and says when the token or the plugin is missing', async () => {
  const origin = await hostWithLogin()
  const call = await connect(`${origin}/?token=right`)
  expect(await call('known/method', {})).toEqual({ ok: true, value: 1 })
  await expect(call('other/method', {})).rejects.toThrow('Is that plugin installed')
  await expect((await connect(origin))('known/method', {})).rejects.toThrow('as it printed it')
})

it('never sends a call on a connection that the host may be about to reset', async () => {
  const sockets = new Set()
  const server = createServer(({ socket }, response) => {
    if (sockets.has(socket)) return void socket.resetAndDestroy()
    sockets.add(socket)
    response.end(JSON.stringify({ result: { ok: true, value: 1 } }))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const call = await connect(`http://127.0.0.1:${server.address().port}`)
  for (let count = 0; count < 5; count++) expect(await call('known/method', {})).toEqual({ ok: true, value: 1 })
})
