/** From a file to a suite. */
import type { BenchmarkSuite } from '@dsh-works/core'
import { parse } from 'yaml'
import type { FieldMapping, ImportPreview, SuiteFile } from '../../api.ts'
import { parseSuite, renderCase, summarizeSuite } from '../suite.ts'

export function importFile(file: SuiteFile): { suite: BenchmarkSuite; mapping?: FieldMapping; warnings: string[] } {
  return { suite: parseSuite(parse(file.text), file.filename), warnings: [] }
}

export function previewFile(file: SuiteFile): ImportPreview {
  const { suite, warnings } = importFile(file)
  return { suite: summarizeSuite(suite), sample: suite.cases.slice(0, 5).map(renderCase), warnings }
}
