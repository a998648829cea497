/** The commands about the board itself: a repository's settings, export and import. */
import { resolve } from 'node:path'
import { InvalidArgumentError } from '@commander-js/extra-typings'
import { TASK_LIMITS } from '@dsh-works/core'
import { exportPieces } from '@dsh-works/kit'
import { hostCommand } from '../host.ts'
import { readText, repeatable, wholeNumber } from '../input.ts'
import { note, print, printJson } from '../output.ts'
import { assertPerson, withBoard } from './board.ts'

export const repoCommand = () =>
  hostCommand('repo', 'show or change what the board remembers of a repository; an empty value clears a setting')
    .argument('[folder]', 'a folder in it', '.')
    .option('--base <branch>', 'where cards start from and are merged into')
    .option('--setup <command>', 'runs once in each new worktree, OUTSIDE the sandbox')
    .option('--copy <pattern>', 'ignored files to copy into each new worktree (repeatable)', repeatable)
    .option('--check <command>', 'runs before review, in the sandbox')
    .option(
      '--check-retries <number>',
      'how often a failed check goes back to the agent',
      wholeNumber(0, TASK_LIMITS.checkRetries),
    )
    .action((folder, options) => {
      const { base, setup, check, checkRetries } = options
      const given = { base, setup, check, checkRetries, copy: options.copy?.filter(Boolean) }
      const changes = Object.entries(given).filter(([, value]) => value !== undefined)
      if (changes.length > 0) assertPerson("change a repository's settings")
      return withBoard(options, async board => {
        const cwd = resolve(folder)
        let repository = await board('taskBoard/repository', { cwd })
        if (changes.length > 0) {
          const settings = { ...repository.settings, ...Object.fromEntries(changes) }
          repository = await board('taskBoard/saveRepository', { cwd, revision: repository.revision, settings })
        }
        if (options.json) return printJson(repository)
        print(repository.root)
        for (const [name, value] of Object.entries(repository.settings))
          print(`  ${name.padEnd(14)}${String(value) || '-'}`)
      })
    })

export const exportCommand = () =>
  hostCommand('export', 'print the whole board as redacted JSON').action(options =>
    withBoard(options, async board => {
      let redactions = 0
      for await (const piece of exportPieces(cursor => board('taskBoard/export', { cursor }))) {
        process.stdout.write(piece.text)
        redactions += piece.redactions
      }
      if (redactions > 0) note(`${redactions} secret(s) or local path(s) were redacted.`)
    }),
  )

function folderPlace(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, path] = /^(.+?)=(.+)$/.exec(value) ?? []
  if (!name || !path) throw new InvalidArgumentError('Expected NAME=PATH.')
  return { ...earlier, [name]: resolve(path) }
}

export const importCommand = () =>
  hostCommand('import', "add an exported board's cards to this one")
    .argument('<file>')
    .option('--folder <name=path>', 'where a folder of the export is on this machine (repeatable)', folderPlace)
    .option('--allow-commands', "authorise the export's set-up and check commands")
    .action((path, options) => {
      if (options.allowCommands) assertPerson('authorise commands')
      const request = {
        text: readText(path, TASK_LIMITS.importBytes),
        folders: options.folder,
        allowCommands: options.allowCommands,
      }
      return withBoard(options, async board => {
        const report = await board('taskBoard/import', request)
        for (const { folder, purpose, command } of report.commands) note(`${folder}, ${purpose}: ${command}`)
        for (const warning of report.warnings) note(warning)
        if (options.json) printJson(report)
        else print(`Added ${report.added} card(s). Already on the board: ${report.known}.`)
      })
    })
