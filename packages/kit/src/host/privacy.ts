/** Core's redactor, told what is private on this machine. Make one when it is needed: keys change. */
import { readdirSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import type { Context } from '@deepseek-ai/cordis'
import type { CredentialRef } from '@deepseek-ai/dsh-credentials'
import { isSensitiveVariable, Redactor } from '@dsh-works/core'
import { resolveKey, routeSettings } from './models/routes.ts'
import { homePath } from './services.ts'

/** Paths below these are the same on every machine, as in `#!/usr/bin/env` and `/dev/null`. */
const SYSTEM_FOLDERS = new Set(['bin', 'sbin', 'usr', 'lib', 'lib64', 'etc', 'dev', 'proc', 'sys'])

/** Credentials that no route names, and that DSH has no way to list: those of the judgment APIs. */
const JUDGE_REFERENCES = ['TYPESAFE', 'OPENAI', 'OPENROUTER'].flatMap(vendor => [
  `${vendor}_API_KEY`,
  `WORKS_JEV_${vendor}_API_KEY`,
]) as CredentialRef[]

function localFolders(): string[] {
  const topLevel = process.platform === 'win32' ? [] : readdirSync('/').filter(name => !SYSTEM_FOLDERS.has(name))
  return [homedir(), tmpdir(), process.cwd(), ...topLevel.map(name => `/${name}`)]
}

/** `folders` are further local ones that the text may name. */
export async function createRedactor(ctx: Context, folders: string[] = []): Promise<Redactor> {
  const references = [...routeSettings(ctx).values()]
    .flatMap(route => route.values.apiKeyEnv ?? [])
    .concat(JUDGE_REFERENCES)
  const variables = Object.keys(process.env).filter(isSensitiveVariable)
  const keys = await Promise.all(references.map(reference => resolveKey(ctx, reference)))
  const passwords = variables.map(name => process.env[name]!.trim())
  return new Redactor({
    secrets: [...keys.flatMap(key => key?.trim() ?? []), ...passwords.filter(value => !/^[a-z]{1,15}$/i.test(value))],
    passwords,
    variableNames: [...references, ...variables],
    folders: [...localFolders(), homePath(ctx), ...folders],
  })
}
