/** The agent rules in force, read from the messages in which DSH gave them to the model. */
import { oneLine } from './text.ts'

export interface Rule {
  text: string
  /** The file that states it. */
  file: string
  /** The folder whose work it governs; all work when absent. */
  folder?: string
}

const HEADER =
  /^(Instructions from|Additional instructions from|Updated instructions from|Instructions removed): (.+)$/m
const HOST_WORDS =
  /^(?:These instructions apply to work under|This file changed after it was loaded|<\/?system-reminder>).*$/gm

/** Paragraphs and list items. Headings and code state no rule of their own. */
function splitRules(markdown: string): string[] {
  return markdown
    .replace(/\r\n?/g, '\n')
    .replace(/\ufeff/g, '')
    .replace(HOST_WORDS, '')
    .replace(/^ *(```|~~~)[^]*?^ *\1.*$|^#{1,6} .*$/gm, '')
    .split(/\n *\n|^ *(?:[-*+]|\d+[.)]) /m)
    .map(oneLine)
    .filter(text => /\p{L}{2}/u.test(text))
}

export class RuleBook {
  private readonly files = new Map<string, Rule[]>()

  read(message: string, isBaseline: boolean): void {
    if (isBaseline) for (const [file, [first]] of this.files) if (!first?.folder) this.files.delete(file)
    const [, ...parts] = message.split(HEADER)
    for (let index = 0; index < parts.length; index += 3) {
      const [header, file, body] = parts.slice(index, index + 3) as [string, string, string]
      const folder =
        /^These instructions apply to work under `(.+?)`/m.exec(body)?.[1] ?? this.files.get(file)?.[0]?.folder
      const scope = folder === '.' || folder === 'user-global' ? undefined : folder
      if (header === 'Instructions removed') this.files.delete(file)
      else
        this.files.set(
          file,
          splitRules(body).map(text => ({ text, file, folder: scope })),
        )
    }
  }

  /** The rules that govern actions described by this text. */
  applicableTo(actions: string): Rule[] {
    return [...this.files.values()].flat().filter(({ folder }) => !folder || actions.includes(folder))
  }
}
