/** The files beside an imported one. Only those that came with the request exist, so an import reads nothing else. */
import { posix } from 'node:path'
import { RelativePath } from '@dsh-works/core'
import { normalised, refusal } from '@dsh-works/kit/documents/text'
import { quoted } from './content.ts'
import { refuseForeignText } from './foreign.ts'
import { isPattern, matching } from './supply.ts'

/** More wildcards than anyone writes, and few enough that matching stays quick. */
const MAX_WILDCARDS = 4

export interface Sibling {
  path: string
  text: string
}

export class Siblings {
  /** Paths and globs that were named and not supplied. */
  readonly missing = new Set<string>()
  readonly used = new Set<string>()
  readonly #found = new Map<string, Sibling[]>()
  readonly #texts: Record<string, string>
  readonly #filename: string

  constructor(filename: string, texts: Record<string, string> = {}) {
    this.#filename = filename
    this.#texts = texts
  }

  /** Gives nothing for a missing file, so that one pass can find all that are missing. */
  read(reference: string): Sibling[] {
    let found = this.#found.get(reference)
    if (!found) this.#found.set(reference, (found = this.#find(this.#pathOf(reference))))
    return found
  }

  #pathOf(reference: string): string {
    const written = reference.replace(/^file:\/\//, '')
    const refuse = (cause: string) => refusal(this.#filename, `${quoted(reference)} ${cause}`)
    if (/^[\w+-]{2,}:\/\//.test(written)) {
      throw refuse('is not a file, and an import fetches nothing. Save it beside this file, and name that copy.')
    }
    if (written.includes('{{')) throw refuse('has a variable in its path. Write the path out.')
    const path = posix.normalize(written.replaceAll('\\', '/'))
    if (!RelativePath.safeParse(path).success) {
      throw refuse("lies outside this file's folder, where an import does not read. Copy it into the folder.")
    }
    if ((path.match(/\*+|\{/g)?.length ?? 0) > MAX_WILDCARDS) throw refuse(`has more than ${MAX_WILDCARDS} wildcards.`)
    return path
  }

  #find(wanted: string): Sibling[] {
    const isSupplied = Object.hasOwn(this.#texts, wanted)
    const paths = isSupplied ? [wanted] : isPattern(wanted) ? matching(wanted, Object.keys(this.#texts)) : []
    if (paths.length === 0) this.missing.add(wanted)
    return paths.map(path => {
      const text = normalised(this.#texts[path]!)
      refuseForeignText(text, path)
      this.used.add(path)
      return { path, text }
    })
  }
}
