/** Lets commands find the host that `dsh-works start` left running. */
import { createHash } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { connect } from './connect.ts'
import { launcherFile } from './home.ts'
import type { Host } from './host.ts'

/** Variables that decide where a model request goes, and with which key. The rest differ between any two terminals. */
const DECISIVE_VARIABLE = /^(?:DSH|DEEPSEEK)_|KEY|TOKEN|SECRET|_URL$|_PROXY$|CERT/i

function fingerprint(env: NodeJS.ProcessEnv): string {
  const decisive = Object.entries(env).filter(
    ([name]) => DECISIVE_VARIABLE.test(name) && !/^(?:npm_|DSH_HOME$|UHP_TOKEN$|STARSHIP_)/i.test(name),
  )
  return createHash('sha256').update(JSON.stringify(decisive.sort())).digest('hex')
}

const recordFile = (home: string) => launcherFile(home, 'running.json')

export function announceHost(home: string, { pid, url }: Host): void {
  writeFileSync(recordFile(home), JSON.stringify({ pid, url, environment: fingerprint(process.env) }), { mode: 0o600 })
}

/** The launcher's running host, and whether it was started with the same keys and endpoints as this process has. */
export async function findRunningHost(home: string) {
  try {
    const record = JSON.parse(readFileSync(recordFile(home), 'utf8')) as {
      pid: number
      url: string
      environment: string
    }
    process.kill(record.pid, 0)
    const transport = await connect(record.url)
    return { url: record.url, transport, sameEnvironment: record.environment === fingerprint(process.env) }
  } catch {
    // There is no record, or its host is gone.
    return undefined
  }
}
