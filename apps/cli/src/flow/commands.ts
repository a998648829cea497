/** `dsh-works flow …`. */
import { existsSync, statSync, writeFileSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { type Command, InvalidArgumentError, Option } from '@commander-js/extra-typings'
import { FLOW_LIMITS, FlowPermission, messageOf, type ModelRef, parseModelName, WorksError } from '@dsh-works/core'
import type { FlowApi, FlowFile } from '@dsh-works/flow/api'
import { createClient } from '@dsh-works/kit'
import { readDocument } from '@dsh-works/kit/documents/read'
import { type HostChoice, hostCommand, withHost } from '../host.ts'
import { readText, wholeNumber } from '../input.ts'
import { note, print, printJson, printTable } from '../output.ts'
import { type Flow, followRun, showRun } from './report.ts'

const LISTED_RUNS = 20

const withFlow = (choice: HostChoice, work: (flow: Flow) => Promise<void>) =>
  withHost(choice, transport => work(createClient<FlowApi>(transport)))

const fileAt = (path: string): FlowFile => ({ filename: basename(path), text: readText(path, FLOW_LIMITS.fileBytes) })

/** JSON, or `@FILE` for a JSON or YAML file. */
function jsonArgument(text: string): unknown {
  try {
    const path = text.slice(1)
    return text.startsWith('@') ? readDocument(readText(path, FLOW_LIMITS.fileBytes), path) : JSON.parse(text)
  } catch (error) {
    throw new InvalidArgumentError(`Expected JSON, or @FILE. ${messageOf(error)}`)
  }
}

/** Every `model` in a flow file, so that a route from `--routes` serves it. The host is the judge of the file. */
function modelsIn(value: unknown): ModelRef[] {
  if (typeof value !== 'object' || value === null) return []
  return Object.entries(value).flatMap(([key, part]) =>
    key === 'model' && typeof part === 'string' && /^[^/]+\/./.test(part) ? parseModelName(part) : modelsIn(part),
  )
}

const runCommand = () =>
  hostCommand('run', 'run a flow file, or a stored flow by id or name, and show its outputs')
    .argument('<file|id>')
    .option('--input <json>', "the run's input: JSON, or @FILE", jsonArgument)
    .option('--cwd <dir>', 'where commands and sessions work; the current folder otherwise')
    .option('--model <provider/model>', "serves the nodes that name none; the flow's or DSH's default otherwise")
    .addOption(
      new Option('--permission <preset>', 'for commands and sessions').choices(FlowPermission.options.slice(0, 2)),
    )
    .option('--token-cap <number>', 'start no further request past this many tokens', wholeNumber(1, 1e12))
    .option('--allow-commands', "authorise the flow's commands, for this run")
    .option(
      '--from <run>',
      "continue an earlier run: keep its input and each result that the flow's changes leave valid",
    )
    .option('--only <node>', 'run one node, and what it still needs')
    .action(async (source, options) => {
      const { input, cwd, model, permission, tokenCap, allowCommands, from, only } = options
      const isFile = existsSync(source) ? !statSync(source).isDirectory() : /\.(?:json|ya?ml)$/i.test(source)
      const file = isFile ? fileAt(source) : undefined
      const models = [...(model ? [parseModelName(model)] : []), ...modelsIn(file && readDocument(file.text, source))]
      await withFlow({ ...options, models }, async flow => {
        const run = await flow('flow/run', {
          ...(file ? { file } : { id: source }),
          input,
          model,
          permission,
          tokenCap,
          allowCommands,
          from,
          only,
          cwd: from && !cwd ? undefined : resolve(cwd ?? '.'),
          unattended: true,
        })
        note(`Run ${run.id}: ${run.name}`)
        await followRun(flow, run.id, options)
      })
    })

const listCommand = () =>
  hostCommand('list', 'list the flows and the latest runs').action(options =>
    withFlow(options, async flow => {
      const flows = await flow('flow/list', {})
      const { items: runs } = await flow('flow.runs/list', { limit: LISTED_RUNS })
      if (options.json) return printJson({ flows, runs })
      if (flows.length === 0) print('No flow is stored. Draw one in DSH, or add one with: dsh-works flow import FILE')
      else printTable([['Flow', 'Name', 'Nodes'], ...flows.map(({ id, name, nodes }) => [id, name, String(nodes)])])
      const rows = runs.map(({ id, createdAt, name, status }) => [
        id,
        new Date(createdAt).toLocaleString(),
        name,
        status,
      ])
      if (rows.length > 0) printTable([['Run', 'Started', 'Flow', 'Status'], ...rows])
    }),
  )

const importCommand = () =>
  hostCommand('import', 'add a flow from a JSON or YAML file')
    .argument('<file>')
    .option('--over <id>', 'make it the next version of this flow')
    .option('--allow-commands', "authorise the flow's commands for good")
    .action(async (path, options) => {
      const request = { ...fileAt(path), id: options.over, allowCommands: options.allowCommands }
      await withFlow(options, async flow => {
        const imported = await flow('flow/import', request)
        if (options.allowCommands) for (const command of imported.commands) note(`Authorised: ${command}`)
        for (const { node, message } of imported.problems) note(`Problem${node ? ` in ${node}` : ''}: ${message}`)
        if (options.json) printJson(imported)
        else print(`Imported "${imported.name}" as ${imported.id}.`)
      })
    })

const exportCommand = () =>
  hostCommand('export', 'write a stored flow and its subflows, redacted, to standard output or a file')
    .argument('<id>')
    .option('--out <file>', 'a .json or .yaml file')
    .action((id, { out, ...options }) =>
      withFlow(options, async flow => {
        const format = /\.ya?ml$/i.test(out ?? '') ? 'yaml' : 'json'
        const { text, redactions } = await flow('flow/export', { id, format })
        if (redactions > 0) note(`Secrets or local paths redacted: ${redactions}.`)
        if (!out) return void process.stdout.write(text)
        try {
          writeFileSync(out, text)
        } catch (error) {
          throw new WorksError('invalid', `${out} cannot be written: ${messageOf(error)}`)
        }
        if (options.json) printJson({ file: out, redactions })
        else note(`Wrote ${out}`)
      }),
    )

const showCommand = () =>
  hostCommand('show', 'show a stored run')
    .argument('<run>')
    .action((id, options) =>
      withFlow(options, async flow => showRun(flow, await flow('flow.runs/get', { id }), options)),
    )

const decideCommand = (name: 'approve' | 'reject', description: string) =>
  hostCommand(name, description)
    .argument('<run>')
    .argument('<step>')
    .option('--value <json>', 'in place of the value that was put to you', jsonArgument)
    .action(async (id, path, options) =>
      withFlow(options, async flow => {
        await flow('flow.runs/decide', { id, path, approve: name === 'approve', value: options.value })
        await followRun(flow, id, options)
      }),
    )

const resumeCommand = () =>
  hostCommand('resume', 'go on with a run whose host died')
    .argument('<run>')
    .action((id, options) =>
      withFlow(options, async flow => followRun(flow, (await flow('flow.runs/resume', { id })).id, options)),
    )

const cancelCommand = () =>
  hostCommand('cancel', 'stop a run')
    .argument('<run>')
    .action((id, options) =>
      withFlow(options, async flow => {
        const run = await flow('flow/cancel', { id })
        if (options.json) printJson(run)
        else print(`Run ${id}: ${run.status}`)
      }),
    )

export function addFlowCommands(program: Command): void {
  program
    .command('flow')
    .description('run agent workflows')
    .addCommand(runCommand())
    .addCommand(listCommand())
    .addCommand(importCommand())
    .addCommand(exportCommand())
    .addCommand(showCommand())
    .addCommand(decideCommand('approve', 'approve a waiting step, or run an interrupted one again, and go on'))
    .addCommand(decideCommand('reject', 'reject a waiting step, or give up an interrupted one, and go on'))
    .addCommand(resumeCommand())
    .addCommand(cancelCommand())
}
