/** Tasks over HTTP in a running host, against one cold `dsh --profile headless` process for each, with an instant model. */
import assert from 'node:assert/strict'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createClient } from '@dsh-works/kit'
import { bootHost, claimHome, connect, installPlugins, runDsh } from '@dsh-works/launcher'
import { startScriptedModel } from '@dsh-works/scripted-model'
import { median, speedUp } from '../measure.ts'

const TARBALL = join(import.meta.dirname, '../../../apps/cli/dist/uhp.tgz')
const TASKS_PER_RUN = 15
const AT_ONCE = 20

/** Makes a Node process write its peak resident memory, in KB, when it exits. */
const reportPeak = path =>
  `--import=data:text/javascript,${encodeURIComponent(`
    import { writeFileSync } from 'node:fs'
    import { isMainThread } from 'node:worker_threads'
    if (isMainThread) process.on('exit', () => writeFileSync(${JSON.stringify(path)}, String(process.resourceUsage().maxRSS)))
  `).replaceAll("'", '%27')}`

async function timed(work) {
  const startedAt = performance.now()
  await work()
  return (performance.now() - startedAt) / 1000
}

export async function* measure(runs) {
  const folder = mkdtempSync(join(tmpdir(), 'dsh-works-perf-'))
  const model = await startScriptedModel(() => 'ok', { record: false })
  const home = claimHome({ DSH_HOME: join(folder, 'home') })
  const peakFile = join(folder, 'peak')
  const peakMb = () => Number(readFileSync(peakFile, 'utf8')) / 1024
  const env = { PATH: process.env.PATH, HOME: folder, DEEPSEEK_BASE_URL: model.url, DEEPSEEK_API_KEY: 'none' }
  const place = { home, cwd: folder, env: { ...env, NODE_OPTIONS: reportPeak(peakFile) } }
  try {
    const cold = { seconds: [], megabytes: [] }
    // The first run makes the profile and fills the compile cache, and is not counted.
    for (let run = 0; run <= runs + 1; run++) {
      const seconds = await timed(async () =>
        assert.match(await runDsh(place, ['--profile', 'headless', 'Say ok']), /ok/),
      )
      if (run === 0) continue
      cold.seconds.push(seconds)
      cold.megabytes.push(peakMb())
    }

    await installPlugins({ home }, [TARBALL])
    const host = await bootHost(place)
    const times = { first: 0, fresh: [], continued: [], together: 0 }
    try {
      const call = createClient(await connect(host.url))
      const { url } = await call('uhp.listener/set', { enabled: true, host: '127.0.0.1', port: 0 })
      const headers = { authorization: `Bearer ${(await call('uhp.tokens/create', { name: 'perf' })).value}` }
      let last
      async function task(previous_response_id?: string) {
        const body = JSON.stringify({ input: 'Say ok', previous_response_id })
        const response = await (await fetch(`${url}/v1/responses`, { method: 'POST', headers, body })).json()
        assert.deepEqual([response.status, response.output[0].content[0].text], ['completed', 'ok'])
        last = response.id
      }
      times.first = await timed(task)
      for (let count = 0; count < runs * TASKS_PER_RUN; count++) {
        times.fresh.push(await timed(task))
        times.continued.push(await timed(() => task(last)))
      }
      // The model answers only once it has every request, so that all of them really are running.
      const all = Promise.withResolvers()
      let waiting = 0
      model.script = () => {
        if (++waiting === AT_ONCE) all.resolve('ok')
        return all.promise
      }
      times.together = await timed(() => Promise.all(Array.from({ length: AT_ONCE }, () => task())))
    } finally {
      await host.stop()
    }

    const peer = { name: 'cold headless', seconds: median(cold.seconds) }
    yield speedUp('a task in a new session', median(times.fresh), peer, 10)
    yield speedUp('a task that continues one', median(times.continued), peer)
    yield speedUp("the host's very first task", times.first, peer)
    yield { name: `${AT_ONCE} tasks at once`, value: `${times.together.toPrecision(3)} s` }
    const theirs = AT_ONCE * median(cold.megabytes)
    yield {
      name: `peak memory of the whole host, with ${AT_ONCE} tasks at once`,
      value: `${peakMb().toFixed(0)} MB, ${AT_ONCE} × the peak of one headless process ${theirs.toFixed(0)} MB: 1/${(theirs / peakMb()).toFixed(1)}`,
      target: { text: '1/5', isMet: theirs / peakMb() >= 5 },
    }
  } finally {
    await model.close()
    rmSync(folder, { recursive: true, force: true })
  }
}
