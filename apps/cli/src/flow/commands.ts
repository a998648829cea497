import type { Command } from '@commander-js/extra-typings'

export function addFlowCommands(_program: Command): void {}
