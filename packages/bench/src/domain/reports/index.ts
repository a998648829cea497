import type { ReportFormat } from '../../api.ts'
import { csv } from './csv.ts'
import { html } from './html.ts'
import { json } from './json.ts'
import { junit } from './junit.ts'
import { markdown } from './markdown.ts'
import type { Report } from './report.ts'

export const reports: Record<ReportFormat, Report> = { json, csv, markdown, html, junit }
