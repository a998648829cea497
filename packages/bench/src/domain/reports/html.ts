/** One page with everything in it. It has no script and may load nothing, whatever the answers hold. */
import { type BenchmarkResult, type BenchmarkRun, leaderboard, SCORE_PARTS, SCORE_POINTS } from '@dsh-works/core'
import type { RenderedCase } from '../../api.ts'
import { STYLE } from './html-style.ts'
import type { CaseEntry, Report } from './report.ts'
import { consistencyTable, verdictLines } from './verdict-words.ts'
import { caseTitle, checkLines, gridCell, remarks, runFacts, runNotes, scoreTable, spendTable } from './words.ts'

const escape = (text: string): string => text.replace(/[&<>"']/g, character => `&#${character.charCodeAt(0)};`)
const each = <Item>(items: readonly Item[], render: (item: Item, index: number) => string) => items.map(render).join('')
const tagged = (tag: string, texts: string[]) => each(texts, text => `<${tag}>${escape(text)}</${tag}>`)

const table = ([head = [], ...rows]: string[][]): string =>
  `<div class="scroll"><table><tr>${tagged('th', head)}</tr>${each(rows, row => `<tr>${tagged('td', row)}</tr>`)}</table></div>`

/** Points for each part where there is a total, and otherwise the objective share alone. */
function chart({ scores, targets }: BenchmarkRun): string {
  const isRanked = scores.some(({ total }) => total !== null)
  const parts = isRanked ? SCORE_PARTS : (['objective'] as const)
  const bars = each(
    leaderboard(scores).filter(score => (isRanked ? score.total : score.parts.objective) !== null),
    score => {
      const width = (part: (typeof parts)[number]) => (score.parts[part] ?? 0) * (isRanked ? SCORE_POINTS[part] : 100)
      const segments = each(parts, part => `<i class="${part}" style="width:${width(part).toFixed(2)}%"></i>`)
      return `<span>${escape(targets[score.target]!.label)}</span><div class="bar">${segments}</div>`
    },
  )
  const legend = each(parts, part => `<span><i class="${part}"></i>${part}</span>`)
  return bars && `<div class="chart">${bars}<span></span><div class="legend">${legend}</div></div>`
}

function resultBlock(run: BenchmarkRun, testCase: RenderedCase, result: BenchmarkResult): string {
  const { target, repetition, outcome, output, judge, toolCalls = [] } = result
  const lines = [
    ...checkLines(testCase, result),
    ...(judge ? [`judge ${judge.score}: ${judge.reason}`] : []),
    ...remarks(result),
  ]
  const calls = toolCalls.map(call => `${call.name} ${call.arguments}\n→ ${call.result ?? ''}`)
  return (
    `<h4><b class="${outcome}">${outcome}</b> ${escape(run.targets[target]!.label)}, repetition ${repetition}</h4>` +
    (calls.length > 0
      ? `<details><summary>Tool calls (${calls.length})</summary>${tagged('pre', calls)}</details>`
      : '') +
    `${output && tagged('pre', [output])}<ul>${tagged('li', lines)}</ul>`
  )
}

function caseBlock(run: BenchmarkRun, { testCase, results }: CaseEntry): string {
  const allPass = (of: BenchmarkResult[]) => of.length > 0 && of.every(({ outcome }) => outcome === 'pass')
  const cells = each(run.targets, (_, target) => {
    const own = results.filter(result => result.target === target)
    const tone = allPass(own) ? 'pass' : (own.find(({ outcome }) => outcome !== 'pass')?.outcome ?? 'skipped')
    return `<span class="${tone}">${escape(gridCell(own, target))}</span>`
  })
  return (
    `<details class="case${allPass(results) ? ' passed' : ''}">` +
    `<summary class="row"><span>${escape(`${testCase.id}: ${caseTitle(testCase)}`)}</span>${cells}</summary>` +
    `${testCase.system ? `<h4>System prompt</h4>${tagged('pre', [testCase.system])}` : ''}` +
    `<h4>Prompt</h4>${tagged('pre', [testCase.prompt])}${each(results, result => resultBlock(run, testCase, result))}</details>\n`
  )
}

export const html: Report = {
  extension: 'html',
  mediaType: 'text/html',
  sections: [
    {
      head: run => `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escape(run.suite.name)} · Bench</title><style>${STYLE}</style>
<body style="--targets:${run.targets.length}">
<h1>${escape(run.suite.name)}</h1><p>${escape(runFacts(run))}</p>
<h2>Leaderboard</h2>${chart(run)}${table(scoreTable(run))}<ul>${tagged('li', [...verdictLines(run), ...runNotes(run)])}</ul>
${run.repetitions > 1 ? `<h2>Consistency</h2>${table(consistencyTable(run))}` : ''}
<h2>Speed and cost</h2>${table(spendTable(run))}
<h2>Cases</h2><label><input type="checkbox" id="hide-passed"> Hide cases that always passed</label>
<div class="row head">${tagged('span', ['Case', ...run.targets.map(({ label }) => label)])}</div>\n`,
      rows: (run, entries) => each(entries, entry => caseBlock(run, entry)),
    },
  ],
  end: '</body></html>\n',
}
