/** Command: the text is run as written, and values reach it as variables or on standard input. */
import { FLOW_LIMITS, type FlowNodeOf } from '@dsh-works/core'
import { renderTemplate } from '@dsh-works/kit/template'
import type { NodeKind } from './kind.ts'

/** Go and GitHub templates, as in `docker ps --format '{{.ID}}'`, do not start with a name. */
const LOOKS_LIKE_A_VALUE = /\{\{\s*[A-Za-z_][\w.[\]-]*\s*(?:\}\}|\|)/

function variableFault(name: string): string | false {
  if (!/^[A-Za-z_]\w*$/.test(name)) return `"${name}" cannot be the name of an environment variable.`
  return /KEY|PASSWORD|SECRET|TOKEN/i.test(name) && `DSH withholds variables named like secrets. Rename ${name}.`
}

/** All that a person must read before authorising it: a variable or standard input can hold code too. */
export function describeCommand({ command: text, env = {}, stdin }: FlowNodeOf<'command'>): string {
  const given = Object.entries(env).map(([name, source]) => `${name}=${JSON.stringify(source)}`)
  if (stdin) given.push(`standard input ${JSON.stringify(stdin)}`)
  return given.length > 0 ? `${text} (with ${given.join(', ')})` : text
}

export const command: NodeKind<FlowNodeOf<'command'>> = {
  templates: ['env', 'stdin'],
  required: { command: 'a command' },
  timesItself: true,
  faults: ({ command: text, env = {}, timeoutSeconds = 0 }) => [
    LOOKS_LIKE_A_VALUE.test(text) && 'A command is not a template. Pass the value as a variable or on standard input.',
    timeoutSeconds > FLOW_LIMITS.commandSeconds && `DSH gives a command at most ${FLOW_LIMITS.commandSeconds} s.`,
    ...Object.keys(env).map(variableFault),
  ],
  run(node, { values, act }) {
    const variables = Object.entries(node.env ?? {}).map(([name, source]) => [name, renderTemplate(source, values)])
    const call = {
      command: node.command,
      env: node.env && Object.fromEntries(variables),
      stdin: node.stdin && renderTemplate(node.stdin, values),
    }
    return act(call, (executor, work) => executor.command(call, work))
  },
}
