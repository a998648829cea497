/** `dsh-works bench compare` and `bench trend`. */
import { CaseChange, type PassCount, type RunComparison, type TargetPair } from '@dsh-works/bench/api'
import { comparisonLine, counted, NONE } from '@dsh-works/bench/words'
import { type BenchmarkRun, comparisonOf, WorksError } from '@dsh-works/core'
import { hostCommand } from '../host.ts'
import { note, print, printJson, printTable } from '../output.ts'
import { type Bench, withBench } from './connect.ts'

const PAGE = 500
const SHOWN_CASES = 50
const TITLE_CHARS = 50

function targetNamed({ id, targets }: BenchmarkRun, label: string | undefined): number {
  const index = label === undefined && targets.length === 1 ? 0 : targets.findIndex(target => target.label === label)
  if (index >= 0) return index
  throw new WorksError(
    'invalid',
    `Name one of the targets of run ${id}: ${targets.map(target => `"${target.label}"`).join(', ')}.`,
  )
}

/** Every row for `--json`, and otherwise as many as are worth reading. */
async function rowsOf<Page extends { total: number; items: unknown[] }>(
  read: (range: { offset: number; limit: number }) => Promise<Page>,
  wantsAll: boolean | undefined,
): Promise<Page> {
  const first = await read({ offset: 0, limit: wantsAll ? PAGE : SHOWN_CASES })
  for (let offset = PAGE; offset < (wantsAll ? first.total : 0); offset += PAGE)
    first.items.push(...(await read({ offset, limit: PAGE })).items)
  return first
}

const passes = (count: PassCount | null): string => (count ? `${count.passed}/${count.graded}` : NONE)
const short = (title: string): string =>
  title.length > TITLE_CHARS ? `${title.slice(0, TITLE_CHARS).toWellFormed()}…` : title

function printRows(head: string[], rows: string[][], total: number): void {
  if (rows.length > 0) printTable([head, ...rows])
  if (total > rows.length) print(`And ${counted(total - rows.length, 'more case')}; --json gives them all.`)
}

async function changesOf(
  bench: Bench,
  id: string,
  baseline: string,
  { target, baselineTarget }: TargetPair,
  wantsAll?: boolean,
) {
  const lists = CaseChange.options.map(async change => {
    const request = { id, baseline, target, baselineTarget, change }
    const { items } = await rowsOf(range => bench('benchmark.runs/changes', { ...request, ...range }), wantsAll)
    return items.map(item => ({ change, ...item }))
  })
  return (await Promise.all(lists)).flat()
}

export async function printChanges(
  bench: Bench,
  id: string,
  baseline: string,
  pair: RunComparison['pairs'][number],
): Promise<void> {
  const { broke, fixed, shifted } = pair.changes
  print(`Cases: ${broke} broke, ${fixed} fixed, ${shifted} shifted.`)
  const rows = (await changesOf(bench, id, baseline, pair)).map(row => [
    row.change,
    row.caseId,
    short(row.title),
    passes(row.before),
    passes(row.after),
  ])
  printRows(['Change', 'Case', 'Title', 'Passed before', 'Passed now'], rows, broke + fixed + shifted)
}

interface CompareOptions {
  target?: string
  against?: string
  json?: boolean
}

function compareWithin(
  { id, targets, scores }: BenchmarkRun,
  isWanted: (a: number, b: number) => boolean,
  json?: boolean,
): void {
  const pairs = targets.flatMap((_a, target) =>
    targets.flatMap((_b, against) => {
      const comparison = isWanted(target, against) && comparisonOf(scores, target, against)
      return comparison ? [{ target, against, comparison }] : []
    }),
  )
  if (pairs.length === 0)
    throw new WorksError('invalid', `Run ${id} has no two finished targets with a graded case in common.`)
  if (json) return printJson({ targets, pairs })
  for (const { target, against, comparison } of pairs)
    print(comparisonLine(targets[target]!.label, targets[against]!.label, comparison))
}

async function compareRuns(
  bench: Bench,
  run: BenchmarkRun,
  baseline: BenchmarkRun,
  options: CompareOptions,
): Promise<void> {
  const { target, against, json } = options
  const named = () => [
    {
      target: targetNamed(run, target),
      baselineTarget: targetNamed(baseline, against ?? (baseline.targets.length > 1 ? target : undefined)),
    },
  ]
  const request = { id: run.id, baseline: baseline.id, pairs: (target ?? against) ? named() : undefined }
  const compared = await bench('benchmark.runs/compare', request)
  const { cases, isSameJudge, pairs } = compared
  if (pairs.length === 0)
    throw new WorksError('invalid', 'The runs have no target in common. Name two with --target and --against.')
  if (json) {
    const listed = pairs.map(async pair => ({
      ...pair,
      cases: await changesOf(bench, run.id, baseline.id, pair, true),
    }))
    return printJson({ ...compared, pairs: await Promise.all(listed) })
  }
  print(
    `${counted(cases.shared, 'case')} in both runs, ${cases.onlyInRun} only in ${run.id}, ${cases.onlyInBaseline} only in ${baseline.id}.`,
  )
  if (!isSameJudge)
    print('The judges differ, so only the checks are compared. A judge still has a say in which cases pass.')
  for (const pair of pairs) {
    const [now, then] = [
      run.targets[pair.target]!.label,
      `${baseline.targets[pair.baselineTarget]!.label} in run ${baseline.id}`,
    ]
    print(
      `\n${pair.comparison ? comparisonLine(now, then, pair.comparison) : `${now} and ${then} have no scored case in common.`}`,
    )
    await printChanges(bench, run.id, baseline.id, pair)
  }
}

export const compareCommand = () =>
  hostCommand('compare', "compare a run's targets with each other, or with those of an earlier run")
    .argument('<run>')
    .argument('[baseline]')
    .option('--target <label>', 'a target of the run')
    .option('--against <label>', 'the target to hold it against')
    .action((id, baseline, options) =>
      withBench(options, async bench => {
        const run = await bench('benchmark.runs/get', { id })
        if (baseline) return compareRuns(bench, run, await bench('benchmark.runs/get', { id: baseline }), options)
        const [first, second] = [options.target, options.against].map(label =>
          label === undefined ? undefined : targetNamed(run, label),
        )
        const isWanted = (a: number, b: number) =>
          (first ?? second) === undefined ? a < b : a === (first ?? a) && b === (second ?? b)
        compareWithin(run, isWanted, options.json)
      }),
    )

export const trendCommand = () =>
  hostCommand('trend', 'show how each case fared in a run and the runs before it')
    .argument('<run>')
    .option('--target <label>', 'needed when the run has several')
    .action((id, options) =>
      withBench(options, async bench => {
        const target = targetNamed(await bench('benchmark.runs/get', { id }), options.target)
        const trend = await rowsOf(range => bench('benchmark.runs/trend', { id, target, ...range }), options.json)
        if (options.json) return printJson(trend)
        const rows = trend.items.map(({ caseId, counts }) => [caseId, ...counts.map(passes)])
        printRows(['Case', ...trend.runs.map(run => `${run.id}\n${run.createdAt.slice(0, 10)}`)], rows, trend.total)
        if (trend.runs.length === 1) note('No earlier run has this target and any of these cases.')
      }),
    )
