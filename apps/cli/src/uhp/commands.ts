import type { Command } from '@commander-js/extra-typings'

export function addUhpCommands(_program: Command): void {}
