/** What of an inquiry may leave the machine: redacted, and within the limits. */
import { homedir } from 'node:os'
import type { Redactor } from '@dsh-works/core'
import { fitState, MAX_QUESTION_BYTES, type Question, type State } from '../../domain/questions.ts'
import { excerpt } from '../../domain/text.ts'
import { JudgeError } from './back-end.ts'

export interface Inquiry {
  state: State
  questions: Question[]
  /**
   * For a decision that must rest on everything: it is never cached, the state is never shortened, and nothing in
   * the text of this name may be redacted. If that cannot be, nothing is sent.
   */
  verbatim?: string
}

/** Writes `name` for a folder, but not for another whose name starts in the same way. */
const rename = (text: string, folder: string | undefined, name: string): string =>
  folder && folder.length > 1
    ? text.split(folder).reduce((done, rest) => done + (/^[\w.-]*\w/.test(rest) ? folder : name) + rest)
    : text

/** The redactor makes all local paths look alike. These aliases hide the names, yet show which path lies in which. */
function pathAliases(redactor: Redactor): (text: string) => string {
  const aliases = new Map([
    ['', ''],
    ['.', '.'],
    ['..', '..'],
  ])
  const alias = (name: string) => aliases.get(name) ?? aliases.set(name, `name${aliases.size - 2}`).get(name)
  return text =>
    text.replace(/(?<![\w.~:/-])\/[\p{L}\d_.@+/-]*[\p{L}\d_]/gu, path =>
      redactor.text(path) === path ? path : `$ROOT${path.split('/').map(alias).join('/')}`,
    )
}

const mapValues = (texts: Record<string, string>, change: (text: string) => string) =>
  Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, change(text)]))

export function prepare({ state, questions, verbatim }: Inquiry, redactor: Redactor, cwd: string | undefined) {
  const withAliases = verbatim ? pathAliases(redactor) : (text: string) => text
  // Paths in the workspace and the home folder keep their meaning, without saying where those are.
  const disguise = (text: string) => withAliases(rename(rename(text, cwd, '$WORKSPACE'), homedir(), '~'))
  const scrub = (text: string) => redactor.text(disguise(redactor.withoutKeys(text))).toWellFormed()

  const whole = mapValues(state, scrub)
  const fitted = fitState(whole)
  if (verbatim && (fitted !== whole || whole[verbatim] !== disguise(state[verbatim]!))) {
    throw new JudgeError('withheld', 'Part of it is private or too long to send, so the judge could not see all of it.')
  }
  const clean = (question: Question): Question => ({
    ...question,
    text: excerpt(scrub(question.text), MAX_QUESTION_BYTES),
    ...(question.kind === 'choice' && { options: mapValues(question.options, scrub) }),
  })
  return { state: fitted, questions: questions.map(clean) }
}
