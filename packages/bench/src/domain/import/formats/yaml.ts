import { parseYaml } from '@dsh-works/kit/documents/yaml'
import type { Format } from '../content.ts'
import { contentOf } from './document.ts'

export const yaml: Format = (text, filename) => {
  const { value, lineOf } = parseYaml(text, filename)
  return contentOf(value, filename, lineOf)
}
