/** From a file to a suite. Each kind of content has a thin importer, and all of them end in `parseSuite`. */
import { BENCH_LIMITS, type BenchmarkCase, type BenchmarkSuite, WorksError } from '@dsh-works/core'
import { cellText, isRecord } from '@dsh-works/kit/documents/scalars'
import { refusal } from '@dsh-works/kit/documents/text'
import type { FieldMapping, ImportPreview, SuiteFile } from '../../api.ts'
import { parseSuite, renderCase, summarizeSuite } from '../suite.ts'
import { assertColumns, type Content, listed, quoted, type Table } from './content.ts'
import { readContent } from './formats/index.ts'
import { humanEvalCases, isHumanEval } from './humaneval.ts'
import { guessMapping, guessPromptVariable } from './mapping.ts'
import { Notes } from './notes.ts'
import { isPartial, settleLostChecks } from './partial.ts'
import { casesOfTests } from './promptfoo/cases.ts'
import { configCases } from './promptfoo/config.ts'
import { holdsTests, testsIn, variablesOf } from './promptfoo/sheet.ts'
import { Source } from './promptfoo/source.ts'
import { casesOf } from './rows.ts'
import { Siblings } from './siblings.ts'

const SAMPLE_CASES = 5

export interface Imported {
  suite: BenchmarkSuite
  /** Present for a file of rows. */
  mapping?: FieldMapping
  warnings: string[]
}

function read({ filename, text, siblings = {} }: SuiteFile): Content {
  const bytes = [text, ...Object.values(siblings)].reduce((sum, each) => sum + Buffer.byteLength(each), 0)
  if (bytes > BENCH_LIMITS.fileBytes) {
    throw refusal(
      filename,
      `the file, with those it names, is larger than ${BENCH_LIMITS.fileBytes / 2 ** 20} MiB. Split it.`,
    )
  }
  return readContent(text, filename)
}

/** The columns that are left to map, and their mapping. */
function layoutOf(table: Table, given: FieldMapping = {}): ImportPreview['table'] {
  if (isHumanEval(table) && given.expected === undefined) return undefined
  const isWhole = given.prompt !== undefined || given.template !== undefined
  if (holdsTests(table) && given.expected === undefined && given.check === undefined) {
    const columns = variablesOf(table)
    const prompt = guessPromptVariable(columns)
    return { columns, holdsTests: true, mapping: isWhole || prompt === undefined ? given : { prompt, ...given } }
  }
  return { columns: table.columns, mapping: isWhole ? given : { ...guessMapping(table), ...given } }
}

/** One file on its way in. It keeps what a preview shows even when the import fails. */
class Import {
  readonly notes = new Notes()
  readonly siblings: Siblings
  readonly layout: ImportPreview['table']
  partialCases = 0
  readonly #file: SuiteFile
  readonly #content: Content

  constructor(file: SuiteFile) {
    this.#file = file
    const content = (this.#content = read(file))
    this.siblings = new Siblings(file.filename, file.siblings)
    if (!('table' in content)) return
    this.layout = layoutOf(content.table, file.mapping)
    for (const warning of content.table.warnings) this.notes.add(warning)
  }

  /** Whatever else goes wrong while files are missing may come from their absence, so they are reported first. */
  suite(): BenchmarkSuite {
    const { missing, used } = this.siblings
    try {
      const suite = this.#convert()
      for (const path of used) this.notes.add('Also read', path)
      if (missing.size === 0) return suite
    } catch (error) {
      if (missing.size === 0) throw error
    }
    throw refusal(
      this.#file.filename,
      `it names files that are missing from its folder: ${listed([...missing].map(quoted))}.`,
    )
  }

  #convert(): BenchmarkSuite {
    const { filename, name } = this.#file
    const content = this.#content
    if ('table' in content) return this.#suiteOf(this.#casesOfRows(content.table))
    if ('promptfoo' in content) {
      const config = content.promptfoo
      return this.#suiteOf(configCases(config, this.#source(config)), cellText(config.description))
    }
    const suite = parseSuite(name && isRecord(content.suite) ? { ...content.suite, name } : content.suite, filename)
    for (const { id, checks } of suite.cases)
      if (checks.length === 0) this.notes.add('No checks, so only a judge can score', quoted(id))
    return suite
  }

  #source = (root: unknown) => new Source(this.#file.filename, root, this.siblings, this.notes)

  #casesOfRows(table: Table): BenchmarkCase[] {
    const { filename } = this.#file
    if (table.rows.length === 0) throw refusal(filename, 'the file has no rows of data.')
    if (table.columns.includes('checks')) {
      throw refusal(
        filename,
        'these are the cases of a suite. Put them under "cases", beside "schemaVersion" and "name".',
      )
    }
    if (!this.layout) return humanEvalCases(table, filename)
    const { columns, mapping = {} } = this.layout
    const { prompt, template } = mapping
    if (prompt === undefined && template === undefined) {
      const names = listed(columns.map(quoted))
      const cause = this.layout.holdsTests
        ? `these are promptfoo tests, whose prompt is in their config. Import that, or map a template over their variables (${names}).`
        : table.columns.join() === 'role,content'
          ? 'these are the chat messages of one prompt, with no tests. Import the config that names this file.'
          : `none of the columns (${names}) looks like the prompt. Map one, or name it "prompt".`
      throw refusal(filename, cause)
    }
    return this.layout.holdsTests
      ? this.#casesOfTests(table, columns, mapping)
      : casesOf(table, mapping, filename, this.notes)
  }

  #casesOfTests(table: Table, variables: string[], { prompt = '', template, ...rest }: FieldMapping): BenchmarkCase[] {
    const { filename } = this.#file
    const [other] = Object.entries(rest).find(([, value]) => value !== undefined) ?? []
    if (other)
      throw refusal(filename, `these are promptfoo tests, which take a prompt or a template, and no "${other}".`)
    if (template === undefined) {
      assertColumns([prompt], variables, filename)
      this.notes.add(
        `Without their config, the tests' whole prompt is ${quoted(prompt)}. A template can put words around it`,
      )
      for (const name of variables) if (name !== prompt) this.notes.add('Not in the prompt', quoted(name))
    }
    const source = this.#source({})
    const prompts = [template === undefined ? { variable: prompt, names: [] } : { template, names: [] }]
    return casesOfTests(testsIn(table, '', source), {}, prompts, source)
  }

  #suiteOf(made: BenchmarkCase[], title = ''): BenchmarkSuite {
    const { filename, name, partial = false } = this.#file
    this.partialCases = made.filter(isPartial).length
    const { cases, caveat } = settleLostChecks(made, partial, this.notes)
    const stem = title.trim() || filename.replace(/^.*[\\/]|\.\w+$/g, '').trim()
    const heading = { name: name ?? (stem.slice(0, 200) || 'Imported'), ...(caveat && { description: caveat }) }
    return parseSuite({ schemaVersion: 1, ...heading, cases }, filename)
  }
}

/** Throws an `invalid` failure that names the file, the line or case, and the cause. */
export function importFile(file: SuiteFile): Imported {
  const job = new Import(file)
  return { suite: job.suite(), ...(job.layout && { mapping: job.layout.mapping }), warnings: job.notes.list() }
}

/** A failure that another mapping or more files could mend is returned, with what the user needs to mend it. */
export function previewFile(file: SuiteFile): ImportPreview {
  const job = new Import(file)
  const { layout: table, notes, siblings } = job
  try {
    const suite = job.suite()
    const sample = suite.cases.slice(0, SAMPLE_CASES).map(renderCase)
    return { table, suite: summarizeSuite(suite), sample, warnings: notes.list(), partialCases: job.partialCases }
  } catch (error) {
    if (!(error instanceof WorksError) || (!table && siblings.missing.size === 0)) throw error
    const missing = siblings.missing.size > 0 ? [...siblings.missing] : undefined
    return { table, problem: error.message, missing, sample: [], warnings: [] }
  }
}
