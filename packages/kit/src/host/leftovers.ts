/**
 * Ends the processes that a job left behind. DSH's commands outlive `kill -9` of the host and it gives no process id,
 * so they are found by a mark in their environment, which their children inherit. Windows shows no such mark.
 */
import { execFile } from 'node:child_process'
import { readdir, readFile } from 'node:fs/promises'
import { promisify } from 'node:util'

export const JOB_VARIABLE = 'WORKS_JOB'

async function environments(): Promise<[pid: number, text: string][]> {
  if (process.platform === 'win32') return []
  if (process.platform === 'linux') {
    const pids = (await readdir('/proc')).map(Number).filter(Boolean)
    return Promise.all(pids.map(async pid => [pid, await readFile(`/proc/${pid}/environ`, 'latin1').catch(() => '')]))
  }
  const { stdout } = await promisify(execFile)('ps', ['-xEww', '-o', 'pid=,command='], { maxBuffer: Infinity })
  return stdout.split('\n').map(line => [Number.parseInt(line), line])
}

/** `jobId` is a command's, or the id of a session, which DSH passes to its commands. */
export async function endLeftovers(jobId: string): Promise<void> {
  const marks = [`${JOB_VARIABLE}=${jobId}`, `DSH_SESSION_ID=${jobId}`]
  for (const [pid, environment] of await environments()) {
    if (!marks.some(mark => environment.includes(mark))) continue
    try {
      process.kill(pid, 'SIGKILL')
    } catch {
      // It ended by itself in the meantime.
    }
  }
}
