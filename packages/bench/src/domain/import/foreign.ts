/** Recognises files that would be misread as ours, and says what they are. */
import { refusal } from '@dsh-works/kit/documents/text'
import { quoted, type Table } from './content.ts'
import { cellText, isRecord } from '@dsh-works/kit/documents/scalars'

const NOT_YET = 'which Bench cannot import yet'

export function refuseForeignText(text: string, filename: string): void {
  if (text.startsWith('version https://git-lfs.')) {
    throw refusal(filename, 'this is a Git LFS pointer, not the data. Run "git lfs pull", or download the file itself.')
  }
  if (text.includes('\0')) throw refusal(filename, 'this is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").')
  if (/^\s*<(?:!doctype )?html/i.test(text)) throw refusal(filename, 'this is a web page. Download the raw file.')
}

export function refuseForeignDocument(document: Record<string, unknown>, filename: string): void {
  if (['prompts', 'providers', 'tests', 'defaultTest'].filter(key => key in document).length > 1) {
    throw refusal(filename, `this is a promptfoo config, ${NOT_YET}. Write its tests as a suite, or as rows.`)
  }
}

const isChat = (value: unknown): boolean =>
  Array.isArray(value) && isRecord(value[0]) && ('role' in value[0] || 'from' in value[0])

/** The assertions that promptfoo reads from an `__expected` cell, alone or before a colon. */
const ASSERTION =
  /^(?:(?:not-)?(?:(?:is|contains)-(?:json|xml|sql|html|refusal|valid-[\w-]+)(?::|$)|(?:i?contains(?:-a(?:ny|ll))?|equals|regex|starts-with|similar|javascript|fn|eval|python|ruby|grade|(?:llm|search|g)-(?:rubric|eval)|factuality|model-graded-[\w-]+|answer-relevance|context-\w+|classifier|moderation|levenshtein|rouge-n|bleu|gleu|meteor|perplexity(?:-score)?|latency|cost|webhook|select-best|finish-reason|word-count)(?:\([\d.]+\))?(?::|(?<=\))$))|file:\/\/)/

export function refuseForeignRows({ columns, rows }: Table, promptColumn: string | undefined, filename: string): void {
  const has = (...names: string[]) => names.every(name => columns.includes(name))
  if (has('entry_point', 'test')) {
    throw refusal(filename, `these are HumanEval problems, ${NOT_YET}: their tests need a command check.`)
  }
  if (has('assert') || (has('vars') && !has('checks')))
    throw refusal(filename, `these are promptfoo tests, ${NOT_YET}.`)
  if (has('checks')) {
    throw refusal(
      filename,
      'these are the cases of a suite. Put them under "cases", beside "schemaVersion" and "name".',
    )
  }
  const assertionColumns = columns.filter(column => /^__expected\d*$/i.test(column))
  for (const { place, cells } of rows) {
    const prompts = promptColumn === undefined ? Object.values(cells) : [cells[promptColumn]]
    if (prompts.some(isChat) || (promptColumn === undefined && 'role' in cells && 'content' in cells)) {
      throw refusal(`${filename}, ${place}`, `this is a list of chat messages, ${NOT_YET}. Give each prompt as text.`)
    }
    const assertion = assertionColumns.map(column => cellText(cells[column]).trim()).find(cell => ASSERTION.test(cell))
    if (assertion) {
      throw refusal(
        `${filename}, ${place}`,
        `${quoted(assertion)} is a promptfoo assertion, ${NOT_YET}. Give the expected answer alone, or write a suite.`,
      )
    }
  }
}
