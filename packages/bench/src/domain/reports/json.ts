/** The run's own fields, then `cases` and `results`, one to a line. */
import type { Report } from './report.ts'

const lines = (items: unknown[], isFirstPage: boolean): string =>
  items.map((item, index) => `${isFirstPage && index === 0 ? '' : ','}\n    ${JSON.stringify(item)}`).join('')

export const json: Report = {
  extension: 'json',
  mediaType: 'application/json',
  sections: [
    {
      head: run => `${JSON.stringify({ schemaVersion: 1, ...run }, null, 2).slice(0, -2)},\n  "cases": [`,
      rows: (_run, entries, isFirstPage) =>
        lines(
          entries.map(entry => entry.testCase),
          isFirstPage,
        ),
    },
    {
      head: () => '\n  ],\n  "results": [',
      rows: (_run, entries, isFirstPage) =>
        lines(
          entries.flatMap(entry => entry.results),
          isFirstPage,
        ),
    },
  ],
  end: '\n  ]\n}\n',
}
