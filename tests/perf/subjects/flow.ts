/** Flow's engine and store against LangGraph and Mastra, each in a process of its own, and the canvas during a run. */
import { spawnSync } from 'node:child_process'
import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { dragFrames } from '../flow/canvas.ts'
import { CRITICAL_PATH_MS } from '../flow/shapes.ts'
import { installPeers, LOOPBACK_ONLY, median, speedUp, timeNode } from '../measure.ts'

const PEERS = [
  '@langchain/langgraph@1.7.5',
  '@langchain/langgraph-checkpoint-sqlite@1.0.4',
  '@mastra/core@1.85.0',
  '@mastra/libsql@1.31.1',
]
const NAMES = { langgraph: 'LangGraph', mastra: 'Mastra' }

/** LangGraph's store is a native module. It is compiled against the headers that come with this Node. */
function peerFolder(): string {
  const cwd = installPeers('workflow-engines', PEERS)
  if (existsSync(join(cwd, 'node_modules/better-sqlite3/build/Release/better_sqlite3.node'))) return cwd
  const env = {
    ...process.env,
    npm_config_nodedir: dirname(dirname(process.execPath)),
    npm_config_build_from_source: 'true',
  }
  if (spawnSync('npm', ['rebuild', 'better-sqlite3'], { cwd, env, stdio: ['ignore', 2, 2] }).status === 0) return cwd
  throw new Error('better-sqlite3 did not compile.')
}

export async function* measure(runs) {
  const cwd = peerFolder()
  const env = { PATH: process.env.PATH, LANGSMITH_TRACING: 'false', MASTRA_TELEMETRY_DISABLED: '1' }

  /** Medians, in seconds, of the run alone: imports and building the graph are left out. */
  async function time(engine, shape, size = 0) {
    const samples = []
    for (let run = 0; run < runs; run++) {
      const folder = mkdtempSync(join(tmpdir(), 'dsh-works-perf-'))
      const program = join(import.meta.dirname, '../flow', engine === 'flow' ? 'ours.ts' : 'peers.ts')
      const args = ['--import', LOOPBACK_ONLY, program, shape, String(size), folder, engine]
      samples.push(
        JSON.parse((await timeNode(args, { cwd, env }).finally(() => rmSync(folder, { recursive: true }))).stdout),
      )
    }
    return { seconds: median(samples.map(({ seconds }) => seconds)), cpu: median(samples.map(({ cpu }) => cpu)) }
  }

  for (const [shape, size] of [
    ['chain', 1_000],
    ['map', 10_000],
  ] as const) {
    const ours = await time('flow', shape, size)
    const peers = []
    for (const [engine, name] of Object.entries(NAMES)) peers.push({ name, ...(await time(engine, shape, size)) })
    peers.sort((a, b) => a.seconds - b.seconds)
    const name = `${shape} of ${size.toLocaleString('en')}`
    yield speedUp(name, ours.seconds, peers[0], 20)
    yield speedUp(name, ours.seconds, peers[1])
    yield speedUp(`${name}, CPU`, ours.cpu, { name: peers[0].name, seconds: peers[0].cpu })

    const [small, large] =
      size === 1_000 ? [ours, await time('flow', shape, 10_000)] : [await time('flow', shape, 1_000), ours]
    const growth = large.seconds / 10 / small.seconds
    yield {
      name: `${shape}, cost per node from 1,000 to 10,000`,
      value: `${(small.seconds * 1000).toFixed(0)} µs, then ${(large.seconds * 100).toFixed(0)} µs: ${growth.toFixed(2)}x`,
      target: { text: 'within 1.5x', isMet: growth <= 1.5 },
    }
  }

  const ms = (await time('flow', 'uneven')).seconds * 1000
  yield {
    name: `uneven DAG, critical path ${CRITICAL_PATH_MS} ms`,
    value: `${ms.toFixed(0)} ms`,
    target: { text: 'within 5%', isMet: ms <= CRITICAL_PATH_MS * 1.05 },
  }

  const { frames, scriptMs } = await dragFrames(300)
  const slow = frames.toSorted((a, b) => a - b)[Math.floor(frames.length * 0.95)]
  yield {
    name: 'dragging on a canvas of 300 nodes during a run, without a GPU',
    value: `median frame ${median(frames).toFixed(1)} ms, 95th percentile ${slow.toFixed(1)} ms, ${scriptMs.toFixed(1)} ms of script per move`,
    target: { text: '95% of frames at 30 a second or better', isMet: slow <= 34 },
  }
}
