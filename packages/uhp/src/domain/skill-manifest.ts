/** Reads a SKILL.md: its description from the front matter, and the instructions below that. */
import { decodeFile } from '@dsh-works/kit'
import { parseDocument } from 'yaml'

const MAX_FRONT_MATTER_CHARS = 20_000

export function readManifest(name: string, bytes: Uint8Array): { description: string; content: string } {
  const clean = decodeFile(bytes, `The SKILL.md of ${name}`).replace(/\r\n?/g, '\n')
  const [whole = '', fields = ''] =
    /^\s*---[ \t]*\n([^]*?)\n---[ \t]*(?:\n|$)/.exec(clean.slice(0, MAX_FRONT_MATTER_CHARS)) ?? []
  const document = parseDocument(fields)
  // People write a colon in a description without quotes, which YAML refuses.
  const written = document.errors.length > 0 ? /^description:(.*)/m.exec(fields)?.[1] : document.get('description')
  return { description: String(written ?? '').trim() || name, content: clean.slice(whole.length).trim() }
}
