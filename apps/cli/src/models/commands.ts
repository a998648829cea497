import type { Command } from '@commander-js/extra-typings'

export function addModelCommands(_program: Command): void {}
