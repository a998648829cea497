/** `dsh-works tasks …`. */
import type { Command } from '@commander-js/extra-typings'
import {
  addCommand,
  approveCommand,
  listCommand,
  rejectCommand,
  resolveCommand,
  showCommand,
  startCommand,
  stopCommand,
} from './cards.ts'
import { exportCommand, importCommand, repoCommand } from './setup.ts'

export function addTaskCommands(program: Command): void {
  const tasks = program.command('tasks').description('queue agent work, review it and merge it')
  const commands = [addCommand, listCommand, showCommand, startCommand, stopCommand, approveCommand, rejectCommand]
  for (const command of [...commands, resolveCommand, repoCommand, exportCommand, importCommand])
    tasks.addCommand(command())
}
