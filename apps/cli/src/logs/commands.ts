/** `logs fold`: needs no host and no model. */
import type { Command } from '@commander-js/extra-typings'
import { repeatable, wholeNumber } from '../input.ts'

export function addLogCommands(program: Command): void {
  program
    .command('logs')
    .description('Work with the output of builds and tests.')
    .command('fold')
    .description('Fold progress, repetition and passing tests out of a log: standard input to standard output.')
    .option('--max-bytes <n>', 'the most to write (default: 18000)', wholeNumber(500, 1_000_000_000))
    .option('--keep <text>', 'keep the passing tests whose line holds this text; may be repeated', repeatable)
    .option('--slow-ms <n>', 'keep the passing tests that took this long (default: 300)', wholeNumber(1, 86_400_000))
    .option('--json', 'print the folded text and its sizes as one redacted JSON document')
    .action(async options => (await import('./fold.ts')).foldInput(options))
}
