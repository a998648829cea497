/** A summary to paste: the leaderboard, the grid, and the answers that did not pass. */
import { markdownRow as row, markdownTable as table, markdownText as inline } from '@dsh-works/kit/tables'
import type { Report } from './report.ts'
import { consistencyTable, verdictLines } from './verdict-words.ts'
import { caseTitle, checkLines, gridCell, remarks, runFacts, runNotes, scoreTable, spendTable } from './words.ts'

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, ticks) => Math.max(length, ticks.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}text\n${text}\n${fence}\n\n`
}

const list = (items: string[]): string =>
  items.length > 0 ? `${items.map(item => `- ${inline(item)}\n`).join('')}\n` : ''

export const markdown: Report = {
  extension: 'md',
  mediaType: 'text/markdown',
  sections: [
    {
      head: run =>
        `# ${inline(run.suite.name)}\n\n${inline(runFacts(run))}\n\n${table(scoreTable(run))}\n${list([...verdictLines(run), ...runNotes(run)])}` +
        (run.repetitions > 1 ? `${table(consistencyTable(run))}\n` : '') +
        `${table(spendTable(run))}\n## Cases\n\n${table([['Case', ...run.targets.map(({ label }) => label)]])}`,
      rows: (run, entries) =>
        entries
          .map(({ testCase, results }) =>
            row([
              `${testCase.id}: ${caseTitle(testCase)}`,
              ...run.targets.map((_, target) => gridCell(results, target)),
            ]),
          )
          .join(''),
    },
    {
      head: ({ scores }) =>
        scores.some(({ counts, addedCounts }) =>
          [counts, addedCounts].some(of => of.fail + of.unreadable + of.error > 0),
        )
          ? '\n## Results that did not pass\n\n'
          : '',
      rows: (run, entries) =>
        entries
          .map(({ testCase, results }) => {
            const details = results
              .filter(({ outcome }) => outcome !== 'pass' && outcome !== 'skipped')
              .map(result => {
                const { target, repetition, outcome, output, judge } = result
                const verdict = judge ? [`judge ${judge.score}: ${judge.reason}`] : []
                return (
                  `**${inline(run.targets[target]!.label)}**, repetition ${repetition}: ${outcome}\n\n` +
                  (output && fenced(output)) +
                  list([...checkLines(testCase, result), ...verdict, ...remarks(result)])
                )
              })
            return details.length > 0
              ? `### ${inline(testCase.id)}\n\n${fenced(testCase.prompt)}${details.join('')}`
              : ''
          })
          .join(''),
    },
  ],
  end: '',
}
