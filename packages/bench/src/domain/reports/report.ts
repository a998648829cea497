import type { BenchmarkResult, BenchmarkRun } from '@dsh-works/core'
import type { RenderedCase } from '../../api.ts'

export interface CaseEntry {
  testCase: RenderedCase
  results: BenchmarkResult[]
}

/** A way to write a run, in pieces. Each section is a head, then all the cases, a page at a time. */
export interface Report {
  extension: string
  mediaType: string
  sections: {
    head(run: BenchmarkRun): string
    rows(run: BenchmarkRun, entries: CaseEntry[], isFirstPage: boolean): string
  }[]
  end: string
}
