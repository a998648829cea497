/** Makes command checks of one case's JavaScript and Python. Code goes into files as it was written, and values into `case.json`. */
import type { Check, TextCheck } from '@dsh-works/core'
import { BROKEN_EXIT_CODE } from '../content.ts'
import { hasTemplateSyntax } from '../nunjucks.ts'
import { JAVASCRIPT_RUNNER, PASSED, PYTHON_RUNNER } from './runners.ts'
import { type Fields, isFileReference, type Source } from './source.ts'

const LANGUAGES = {
  javascript: {
    program: 'node',
    runner: ['run-assertion.cjs', JAVASCRIPT_RUNNER],
    ending: 'js',
    files: /\.[cm]?js$/,
    variable: (name: string) => `String(context.vars.${name})`,
  },
  python: {
    program: 'python3',
    runner: ['run_assertion.py', PYTHON_RUNNER],
    ending: 'py',
    files: /\.py$/,
    variable: (name: string) => `str(context['vars']['${name}'])`,
  },
} as const

export type Language = keyof typeof LANGUAGES

const STRING_LITERAL = /'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|`[^`]*`/g
const UNKNOWN_CONTEXT = /\bcontext(?:\??\.|\[['"]|\.get\(['"])(provider\w*|logProbs|trace|metadata)\b/
const MAX_LABEL_LENGTH = 200

export class Scripts {
  readonly #files: Record<string, string> = {}
  readonly #entries: Fields[] = []
  readonly #source: Source
  readonly #context: { prompt: string; vars: Fields; test: Fields }
  #pieces = 0

  constructor(source: Source, context: { prompt: string; vars: Fields; test: Fields }) {
    this.#source = source
    this.#context = context
  }

  /** The assertion's own code decides. */
  assertion(language: Language, code: string, transforms: string[], settings: Fields & { negate?: boolean }): Check {
    if (language === 'python' && transforms.length > 0) throw new Error('Python cannot follow a JavaScript transform')
    const command = this.#command(language, transforms, { ...settings, code: this.#piece(language, code) })
    const label = `${settings.negate ? 'not-' : ''}${language}: ${code.trim()}`
      .slice(0, MAX_LABEL_LENGTH)
      .toWellFormed()
    return { ...command, label, expect: { type: 'equals', value: PASSED } }
  }

  /** A check on what the transforms make of the answer. */
  transformed(transforms: string[], expect: TextCheck): Check {
    return { ...this.#command('javascript', transforms, {}), expect }
  }

  checkerFiles(): Record<string, string> {
    return { ...this.#files, 'case.json': JSON.stringify({ context: this.#context, entries: this.#entries }) }
  }

  #command(language: Language, transforms: string[], entry: Fields) {
    const {
      program,
      runner: [name, text],
    } = LANGUAGES[language]
    const number = this.#entries.push({ ...entry, transforms: transforms.map(code => this.#piece('javascript', code)) })
    this.#files[name] = text
    return { type: 'command', command: `${program} ${name} ${number}`, errorExitCode: BROKEN_EXIT_CODE } as const
  }

  #piece(language: Language, code: string): Fields {
    const { ending, files } = LANGUAGES[language]
    if (code.startsWith('package:')) throw new Error('its code is in a package')
    if (!isFileReference(code)) {
      return { inline: true, file: this.#keep(`code-${++this.#pieces}.${ending}`, this.#withoutTags(language, code)) }
    }
    const [, reference = '', name] = /^(.*?)(?::(\w+))?$/s.exec(code)!
    if (!files.test(reference)) throw new Error(`its code is not in a .${ending} file`)
    const [sibling] = this.#source.siblings.read(reference)
    return { name, file: sibling && this.#keep(`code/${sibling.path}`, sibling.text) }
  }

  #keep(path: string, code: string): string {
    const [, unknown] = UNKNOWN_CONTEXT.exec(code) ?? []
    if (unknown) throw new Error(`its code reads context.${unknown}, which only promptfoo has`)
    this.#files[path] = code
    return path
  }

  /** promptfoo pastes variables into code. A string that is one variable is looked up instead; any other use has no safe equal. */
  #withoutTags(language: Language, code: string): string {
    const rewritten = code.replace(STRING_LITERAL, (literal, at: number) => {
      const [, name = ''] = /^.\{\{\s*([a-z_]\w*)\s*\}\}.$/i.exec(literal) ?? []
      const isPlain = ['string', 'number'].includes(typeof this.#context.vars[name]) && !/\w/.test(code[at - 1] ?? '')
      return isPlain ? LANGUAGES[language].variable(name) : literal
    })
    if (hasTemplateSyntax(rewritten)) throw new Error('it pastes a variable into code; read it from context.vars')
    return rewritten
  }
}
