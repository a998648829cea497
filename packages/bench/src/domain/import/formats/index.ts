/** From a file's text to its content. A new format is a module beside this one and a line in `FORMATS`. */
import { normalised, refusal, unfenced } from '@dsh-works/kit/documents/text'
import type { Format } from '../content.ts'
import { refuseForeignText } from '../foreign.ts'
import { delimited } from './delimited.ts'
import { json, jsonLines } from './json.ts'
import { yaml } from './yaml.ts'

const FORMATS: Record<string, Format> = {
  '.json': json,
  '.yaml': yaml,
  '.yml': yaml,
  '.jsonl': jsonLines,
  '.ndjson': jsonLines,
  '.csv': delimited(','),
  '.tsv': delimited('\t'),
}

export const readContent: Format = (saved, filename) => {
  const format = FORMATS[/\.\w+$/.exec(filename)?.[0].toLowerCase() ?? '']
  if (!format) throw refusal(filename, `the name must end in one of ${Object.keys(FORMATS).join(', ')}.`)
  const text = normalised(saved)
  if (!text.trim()) throw refusal(filename, 'the file is empty.')
  refuseForeignText(text, filename)
  return format(unfenced(text), filename)
}
