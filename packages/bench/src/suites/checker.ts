/** Command checks made of assertions. They need only Node, and their command line suits any shell. */
import type { Check } from '@dsh-works/core'
import { text } from './parts.ts'

const SCRIPT = 'checker/check.mjs'
// Exit code 0 is not enough: the code under test could end the process early.
const CLOSING_LINE = 'Every assertion held.'

interface Group {
  label: string
  weight?: number
  /** The body of an async function. It sees `assert`, `fs`, `read`, `load` and whatever the set-up declares. */
  code: string
}

/** One check for each group, each in a process of its own, so that a crash costs only that group's credit. */
export function checker(setUp: string, groups: Group[]): { checks: Check[]; checkerFiles: Record<string, string> } {
  const script = text`
    import assert from 'node:assert/strict'
    import fs from 'node:fs'
    import { pathToFileURL } from 'node:url'

    const read = path => fs.readFileSync(path, 'utf8')
    const load = path => import(pathToFileURL(path).href)

    ${setUp}
    const groups = [
    ${groups.map(({ label, code }) => `// ${label}\nasync () => {\n${code}},`).join('\n')}
    ]
    await groups[process.argv[2] - 1]()
    process.stdout.write('${CLOSING_LINE}\n', () => process.exit(0))
  `
  return {
    checks: groups.map(({ label, weight = 1 }, index) => ({
      type: 'command',
      command: `node ${SCRIPT} ${index + 1}`,
      expect: { type: 'contains', value: CLOSING_LINE },
      timeoutSeconds: 60,
      label,
      weight,
    })),
    checkerFiles: { [SCRIPT]: script },
  }
}

/** Set-up for checks that decide when each promise settles, and so need no clock. */
export const PROMISE_TOOLS = text`
  const settle = () => new Promise(resolve => setImmediate(resolve))
  function deferred() {
    const handle = {}
    handle.promise = new Promise((resolve, reject) => Object.assign(handle, { resolve, reject }))
    return handle
  }
`
