import type { Command } from '@commander-js/extra-typings'

export function addTaskCommands(_program: Command): void {}
