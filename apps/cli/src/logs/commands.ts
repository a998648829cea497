import type { Command } from '@commander-js/extra-typings'

export function addLogCommands(_program: Command): void {}
