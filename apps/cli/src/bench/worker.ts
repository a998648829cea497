/** `dsh-works bench worker`. */
import { setTimeout as sleep } from 'node:timers/promises'
import { Command } from '@commander-js/extra-typings'
import type { BenchApi } from '@dsh-works/bench/api'
import { BENCH_LIMITS, WorksError } from '@dsh-works/core'
import { createClient } from '@dsh-works/kit'
import { withHost } from '../host.ts'
import { onInterrupt, wholeNumber } from '../input.ts'
import { note } from '../output.ts'

const REPORT_INTERVAL_MS = 5_000

export const workerCommand = () =>
  new Command('worker')
    .description("make the calls of runs on other machines, with this one's routes and keys, until Ctrl-C")
    .exitOverride()
    .requiredOption('--redis <url>', 'the Redis or Valkey server that the runs name')
    .option('--concurrency <number>', 'jobs at once on each route', wholeNumber(1, BENCH_LIMITS.concurrency), 8)
    .option('--allow-commands', 'also run sessions and commands, for anyone who can write to that server')
    .option('--routes <file>', 'add provider routes from a JSON or YAML file')
    .action(({ routes, ...settings }) =>
      withHost({ routes, temporary: true }, async transport => {
        const bench = createClient<BenchApi>(transport)
        const { routes: served } = await bench('benchmark.workers/start', settings)
        if (served.length === 0 && !settings.allowCommands) {
          throw new WorksError('invalid', 'No route has a key. Set DEEPSEEK_API_KEY, or pass --routes.')
        }
        const stopped = new AbortController()
        onInterrupt(() => stopped.abort())
        note(
          `Worker ready for ${[...served, ...(settings.allowCommands ? ['sessions and commands'] : [])].join(', ')}.`,
        )
        let shown = ''
        while (await sleep(REPORT_INTERVAL_MS, true, { signal: stopped.signal }).catch(() => false)) {
          const { connected, done, running } = await bench('benchmark.workers/status', {})
          const line = connected ? `${done} done, ${running} running` : 'Waiting for the server to come back'
          if (line !== shown) note((shown = line))
        }
      }),
    )
