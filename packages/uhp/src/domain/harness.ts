/** A harness's configuration: what may be written, and how it reads back. */
import { decodeFile } from '@dsh-works/kit'
import * as z from 'zod'
import { isPlainPath } from './file-names.ts'
import { MANIFEST, MAX_SECONDS, MAX_SKILL_FILES, MAX_STEPS } from './limits.ts'

export const BASE = 'dsh'
/** Stands for a stored secret in what is read. Written back, it keeps that secret. */
export const MASK = '[redacted]'

/** DSH knows skills by names in kebab case. */
export const skillKey = (name: string): string => (name.toLowerCase().match(/[a-z\d]+/g) ?? []).join('-')
export const serverKey = (name: string): string => name.replace(/[^\w-]+/g, '_').slice(0, 32)

const hasRepeats = (keys: string[]): boolean => new Set(keys).size < keys.length

/** Also on a disk that ignores case. */
function collides(paths: string[]): boolean {
  const files = new Set(paths.map(path => path.toLowerCase()))
  const isBelowFile = (path: string) => [...path.matchAll(/\//g)].some(({ index }) => files.has(path.slice(0, index)))
  return files.size < paths.length || [...files].some(isBelowFile)
}

function isText(base64: string): boolean {
  try {
    decodeFile(
      Uint8Array.from(atob(base64), letter => letter.charCodeAt(0)),
      MANIFEST,
    )
    return true
  } catch {
    return false
  }
}

const SkillFile = z
  .object({
    path: z
      .string()
      .max(500)
      .refine(isPlainPath, "expected a path inside the skill's folder, with / between its steps"),
    content: z.string().optional(),
    content_b64: z.base64().optional(),
  })
  .refine(file => (file.content === undefined) !== (file.content_b64 === undefined), 'give content or content_b64')
  .refine(({ path, content_b64 = '' }) => path !== MANIFEST || isText(content_b64), `${MANIFEST} is not UTF-8 text`)
export type SkillFile = z.infer<typeof SkillFile>

export const Skill = z
  .object({
    name: z.string().max(100).refine(skillKey, 'expected at least one Latin letter or digit'),
    enabled: z.boolean().default(true),
    files: z.array(SkillFile).max(MAX_SKILL_FILES).default([]),
    /** Short for a folder that holds SKILL.md alone. */
    content: z.string().optional(),
  })
  .transform(({ name, enabled, files, content }) => ({
    name,
    enabled,
    files: files.length === 0 && content ? [{ path: MANIFEST, content }] : files,
  }))
  // One that is off and has no files hides the host's skill of that name.
  .refine(
    ({ enabled, files }) => files.some(({ path }) => path === MANIFEST) || (!enabled && files.length === 0),
    `a skill needs a ${MANIFEST} at the top of its folder`,
  )
  .refine(({ files }) => !collides(files.map(({ path }) => path)), 'two files have the same path')
export type Skill = z.infer<typeof Skill>

const headerValue = z
  .string()
  .max(4_000)
  .regex(/^[\t\x20-\x7e]*$/, 'expected one line of ASCII text')

export const McpServer = z.object({
  name: z.string().trim().min(1).max(100),
  url: z
    .url({ protocol: /^https?$/ })
    .max(2_000)
    .refine(url => !/^[^/]*\/\/[^/?#]*@/.test(url), 'put credentials in auth or headers, not in the URL'),
  transport: z.enum(['http', 'sse']).default('http'),
  enabled: z.boolean().default(true),
  headers: z.record(z.string().regex(/^[\w-]{1,100}$/), headerValue).optional(),
  auth: headerValue.optional(),
})
export type McpServer = z.infer<typeof McpServer>

export const stepBudget = z.int().min(1).max(MAX_STEPS)
export const timeBudget = z.int().min(1).max(MAX_SECONDS)

export const HarnessConfig = z.object({
  name: z.string().trim().min(1).max(200).default('Harness'),
  /** Empty for DSH's own default model. */
  defaultModel: z.string().trim().max(400).default(''),
  systemPrompt: z.string().max(200_000).default(''),
  mcpServers: z
    .array(McpServer)
    .max(20)
    .refine(servers => !hasRepeats(servers.map(({ name }) => serverKey(name))), 'two servers have the same name')
    .default([]),
  skills: z
    .array(Skill)
    .max(100)
    .refine(skills => !hasRepeats(skills.map(({ name }) => skillKey(name))), 'two skills have the same name')
    .default([]),
  disabledTools: z.array(z.string().trim().min(1).max(200)).max(500).default([]),
  maxStep: stepBudget.nullable().default(null),
  timeoutSeconds: timeBudget.nullable().default(null),
})
export type HarnessConfig = z.infer<typeof HarnessConfig>

/** What a harness's workspaces start from: a copy of a folder or, with `ref`, that commit of the repository there. */
export const Source = z.strictObject({
  folder: z.string().trim().min(1).max(4_000),
  ref: z.string().trim().min(1).max(300).optional(),
})
export type Source = z.infer<typeof Source>

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, letter => `_${letter.toLowerCase()}`)

/** The protocol writes in snake case and reads in camel case. Both are taken, so what was read can be put back. */
export function configFields(body: Record<string, unknown>): Record<string, unknown> {
  const pick = (name: string) => (snakeCase(name) in body ? body[snakeCase(name)] : body[name]) ?? undefined
  return Object.fromEntries(Object.keys(HarnessConfig.shape).map(name => [name, pick(name)]))
}
