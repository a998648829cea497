/** A latency-bound run through the queue, on one worker and on three: 480 calls of 250 ms, 4 at once on each worker. */
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { startScriptedModel } from '@dsh-works/scripted-model'
import { startRedis } from '../../e2e/support/redis.ts'
import { median, speedUp, timeNode } from '../measure.ts'

const CLI = join(import.meta.dirname, '../../../apps/cli/lib/main.js')
const CALLS = 480

export async function* measure(runs) {
  const cwd = mkdtempSync(join(tmpdir(), 'dsh-works-perf-'))
  const model = await startScriptedModel(() => ({ text: '1', delayMs: 250 }), { record: false })
  const redis = await startRedis()
  const env = { PATH: process.env.PATH, HOME: cwd, DEEPSEEK_BASE_URL: model.url, DEEPSEEK_API_KEY: 'none' }
  const cases = Array.from({ length: CALLS }, (_, id) => ({
    id,
    prompt: 'One?',
    checks: [{ type: 'number', value: 1 }],
  }))
  writeFileSync(join(cwd, 'suite.json'), JSON.stringify({ schemaVersion: 1, name: 'Latency', cases }))
  const workers = []

  /** From the run's start to its end, as the run records them. */
  async function secondsWith(count) {
    while (workers.length < count) {
      const child = spawn(process.execPath, [CLI, 'bench', 'worker', '--redis', redis.url, '--concurrency', '4'], {
        cwd,
        env,
      })
      workers.push({ child, exited: once(child, 'exit') })
      await new Promise((resolve, reject) => {
        child.stderr.on('data', text => String(text).includes('Worker ready') && resolve(undefined))
        child.once('exit', () => reject(new Error('A worker did not start.')))
      })
    }
    const times = []
    for (let round = 0; round < runs; round++) {
      const args = [
        CLI,
        'bench',
        'run',
        'suite.json',
        '--redis',
        redis.url,
        '--repeat',
        '1',
        '--concurrency',
        '16',
        '--json',
      ]
      const run = JSON.parse((await timeNode(args, { cwd, env })).stdout)
      assert.equal(run.scores[0].counts.pass, CALLS)
      times.push((Date.parse(run.finishedAt) - Date.parse(run.createdAt)) / 1000)
    }
    return median(times)
  }

  try {
    const one = await secondsWith(1)
    yield speedUp('three workers', await secondsWith(3), { name: 'one worker', seconds: one }, 2.5)
  } finally {
    for (const { child } of workers) child.kill()
    await Promise.all(workers.map(({ exited }) => exited))
    await Promise.all([redis.kill(), model.close()])
    rmSync(cwd, { recursive: true, force: true })
  }
}
