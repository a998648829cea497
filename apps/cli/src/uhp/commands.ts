/** `dsh-works uhp …`: the commands and their options. What they do is loaded when one runs. */
import type { Command } from '@commander-js/extra-typings'
import { hostCommand } from '../host.ts'
import { wholeNumber } from '../input.ts'

export function addUhpCommands(program: Command): void {
  const uhp = program.command('uhp').description('serve the Unified Harness Protocol')

  uhp.addCommand(
    hostCommand('serve', 'serve UHP until Ctrl-C, to stored tokens and the one in UHP_TOKEN')
      .option('--port <number>', 'that of the settings page by default; 0 for any free one', wholeNumber(0, 65_535))
      .option('--host <address>', 'any but loopback needs TLS', '127.0.0.1')
      .option('--tls-cert <file>', 'a PEM certificate')
      .option('--tls-key <file>', 'its PEM key')
      .action(async options => (await import('./serve.ts')).serve(options)),
  )

  uhp.addCommand(
    hostCommand('token', 'make a token and print it, once; or list or revoke tokens')
      .argument('[name]', 'the client that it is for; tokens of one name see the same sessions', 'cli')
      .option('--list', 'list the tokens')
      .option('--revoke <id>', 'revoke the token with this id')
      .action(async (name, options) => (await import('./token.ts')).token(name, options)),
  )
}
