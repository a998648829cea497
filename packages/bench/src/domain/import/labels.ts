/** Tells when expected answers are labels. A reply that argues for one label often names another on the way. */
import { foldCase } from '../answers/whole-word.ts'

const MAX_LABELS = 26
const MAX_GUESSED_LABELS = 10
const MAX_LABEL_LENGTH = 30

/** One of these is a label even in a file that never has the others. */
const KNOWN_SETS = [
  ['yes', 'no'],
  ['true', 'false'],
  ['positive', 'negative', 'neutral'],
  ['是', '否'],
  ['对', '错'],
  ['正确', '错误'],
]

export const labelOf = (answer: string): string => foldCase(answer).replace(/(?<=.)[.。]$/, '')

export const knownSetOf = (answer: string): string[] | undefined =>
  KNOWN_SETS.find(labels => labels.includes(labelOf(answer)))

/** The labels of a column; undefined when it has too few or too many. */
export function labelsIn(answers: readonly string[]): string[] | undefined {
  const labels = [...new Set(answers.flatMap(answer => knownSetOf(answer) ?? labelOf(answer)))]
  return labels.length > 1 && labels.length <= MAX_LABELS ? labels : undefined
}

/** A few short answers that keep coming back. */
export function areLabels(answers: readonly string[]): boolean {
  const given = [...new Set(answers.map(labelOf))]
  if (given.length > MAX_GUESSED_LABELS || given.some(label => label.length > MAX_LABEL_LENGTH)) return false
  const set = knownSetOf(given[0] ?? '')
  return given.every(label => set?.includes(label)) || (given.length > 1 && answers.length >= 2 * given.length)
}
