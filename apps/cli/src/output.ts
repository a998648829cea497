/** Results go to standard output; progress and set-up go to standard error. */
import { homedir } from 'node:os'
import { isSensitiveVariable, Redactor } from '@dsh-works/core'
import Table from 'cli-table3'

const BAR_WIDTH = 30

/** A model's or a file's text must not steer the terminal. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '')

export const note = (text: string): void => void process.stderr.write(`${printable(text)}\n`)
export const print = (text: string): void => void process.stdout.write(`${printable(text)}\n`)

export function printJson(value: unknown): void {
  const variableNames = Object.keys(process.env).filter(isSensitiveVariable)
  const secrets = variableNames.map(name => process.env[name]!)
  const redactor = new Redactor({ secrets, variableNames, folders: [homedir(), process.cwd()] })
  process.stdout.write(`${JSON.stringify(redactor.value(value), null, 2)}\n`)
}

/** The first row is the header. */
export function printTable([head = [], ...rows]: string[][]): void {
  const table = new Table({ head, style: { head: [], border: [], compact: true } })
  table.push(...rows.map(row => row.map(printable)))
  print(table.toString())
}

/** A bar on a terminal; in a log, one line for each tenth. */
export function progressBar() {
  let shownTenth = -1
  return {
    show(done: number, total: number, suffix: string): void {
      const filled = Math.floor((done / total) * BAR_WIDTH)
      const line = `${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${done}/${total}${suffix}`
      const tenth = Math.floor((done / total) * 10)
      if (process.stderr.isTTY) process.stderr.write(`\r${line}\x1b[K`)
      else if (tenth !== shownTenth) note(line)
      shownTenth = tenth
    },
    end(): void {
      if (process.stderr.isTTY) note('')
    },
  }
}
