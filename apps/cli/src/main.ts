#!/usr/bin/env node
/** The `dsh-works` command. Exit codes: 0 done, 1 the work failed, 2 bad input. */
import { Command, CommanderError } from '@commander-js/extra-typings'
import { messageOf, WorksError } from '@dsh-works/core'
import { addBenchCommands } from './bench/commands.ts'
import { addFlowCommands } from './flow/commands.ts'
import { addTaskCommands } from './tasks/commands.ts'
import { addModelCommands } from './models/commands.ts'
import { addLogCommands } from './logs/commands.ts'
import { addUhpCommands } from './uhp/commands.ts'
import { note, printJson } from './output.ts'
import { addStartCommand } from './start.ts'

const program = new Command('dsh-works')
  .description('Plugins for DeepSeek Harness, from the command line.')
  .exitOverride()
addStartCommand(program)
addBenchCommands(program)
addFlowCommands(program)
addTaskCommands(program)
addModelCommands(program)
addLogCommands(program)
addUhpCommands(program)

// A reader such as `head` may leave early.
process.stdout.on('error', () => {})

try {
  await program.parseAsync()
} catch (error) {
  // Commander has printed its own message, and also throws after printing the help.
  const isUsage = error instanceof CommanderError
  if (!isUsage || error.exitCode !== 0) {
    const code = isUsage ? 'invalid' : error instanceof WorksError ? error.code : 'internal'
    if (!isUsage) note(`dsh-works: ${messageOf(error)}`)
    if (process.argv.includes('--json')) printJson({ error: { code, message: messageOf(error) } })
    process.exitCode = code === 'internal' || code === 'unavailable' ? 1 : 2
  }
}
