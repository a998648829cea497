/** The one redactor for everything that leaves the machine. */

/** What is known of this machine, beyond the patterns that hold everywhere. */
export interface LocalFacts {
  /** Values of the keys in use. */
  secrets?: readonly string[]
  /** Names of the variables that hold them. */
  variableNames?: readonly string[]
  /** Absolute folders; any path at or below one is local. */
  folders?: readonly string[]
}

const SECRET = '[redacted]'
const PATH = '[path]'
const VARIABLE = '[variable]'

/** A shorter value is a placeholder such as "none", and replacing it would damage ordinary text. */
const MIN_SECRET_LENGTH = 8

const SECRET_WORDS =
  '(?:api[_-]?key|(?:access|secret|private)[_-]?key|token|secret|password|passwd|passphrase|authorization|cookie)'
const SECRET_FIELD = new RegExp(`${SECRET_WORDS}$`, 'i')

export const isSensitiveVariable = (name: string): boolean =>
  /(?:^|_)(?:(?:API)?KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)(?:_|$)/i.test(name)

const KEY_SHAPES = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]{0,30}PRIVATE KEY-----|$)/,
  /(?<![a-zA-Z\d])(?:sk|xai|glpat|xox[abprs])-(?=[\w-]{0,40}[\dA-Z])[\w-]{16,}/,
  /\b(?:gh[pousr]|github_pat|hf|gsk|npm|[sr]k_live|[sr]k_test)_(?=\w{0,40}[\dA-Z])\w{20,}/,
  /\bAIza[\w-]{30,}/,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/,
]

/** Each keeps its first group and loses the rest of the match. */
const LABELLED_SECRETS = [
  /(\b(?:Bearer|Authorization: Basic) {1,4})(?=[\w.~+/-]{0,40}[\dA-Z])[\w.~+/-]{12,}=*/g,
  /(:\/\/[^\s/:@]{0,200}:)[^\s/@]{1,500}(?=@)/g,
  new RegExp(
    String.raw`(${SECRET_WORDS}\\?["']? {0,4}[:=] {0,4}\\?(["']))(?!\[redacted\])[^"'\\\n]{4,500}(?=\\?\2)`,
    'gi',
  ),
  // Unquoted, a value needs a digit: `token = lexer.next()` is code.
  new RegExp(String.raw`(${SECRET_WORDS} {0,4}[:=] {0,4})(?=[\w.+/@#$%!-]{0,60}\d)[\w.+/@#$%!-]{6,}=*(?![\w(])`, 'gi'),
]

const USUAL_FOLDERS = '/home /Users /root /tmp /var /private /opt /mnt /media /srv /Volumes'.split(' ')
/** A space belongs to a path only when a later separator shows that it is inside a folder's name. */
const PATH_REST = String.raw`(?:[\\/]+(?:[^\s\\/"'\x60<>|:*?,;()[\]{}]+(?:(?: [^\s\\/"'\x60<>|:*?,;()[\]{}.a-z][^\s\\/"'\x60<>|:*?,;()[\]{}]*){1,2}(?=[\\/]))?)?)*(?<![.!])`
/** Not in the middle of a word, a URL or a relative path; an escaped newline in JSON text is no word. */
const PATH_START = String.raw`(?<=^|[^\w.~/\\-]|\\[nrt]|file://|file:///)`

const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, String.raw`\$&`)

/** Longest first, so that one which starts another cannot leave that one's end behind. */
const anyOf = (texts: readonly string[]): string =>
  [...new Set(texts)]
    .sort((a, b) => b.length - a.length)
    .map(escapeRegExp)
    .join('|') || '(?!)'

/** Applies `change` to every string in a JSON value, keys included. `field` is the key that a string stands under. */
function mapStrings(value: unknown, change: (text: string, field?: string) => string, field?: string): unknown {
  if (typeof value === 'string') return change(value, field)
  if (Array.isArray(value)) return value.map(item => mapStrings(item, change, field))
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), mapStrings(item, change, key)]))
}

export class Redactor {
  /** How many replacements have been made. */
  count = 0
  private readonly knownSecrets: RegExp
  private readonly keyShapes = new RegExp(KEY_SHAPES.map(shape => shape.source).join('|'), 'g')
  private readonly paths: RegExp
  private readonly variables: RegExp

  constructor({ secrets = [], variableNames = [], folders = [] }: LocalFacts = {}) {
    const spellings = (text: string) => [text, JSON.stringify(text).slice(1, -1)]
    const usable = secrets.filter(secret => secret.length >= MIN_SECRET_LENGTH)
    this.knownSecrets = new RegExp(anyOf([...usable.flatMap(spellings), ...usable.map(encodeURIComponent)]), 'g')
    const roots = anyOf([...USUAL_FOLDERS, ...folders.filter(folder => folder.length > 1).flatMap(spellings)])
    const windowsRoot = String.raw`[A-Za-z]:(?=\\{1,2}(?![nrt]\b)\w{2}|/[A-Z])|\\\\[\w.-]{2,}(?=\\\w{2})`
    this.paths = new RegExp(
      String.raw`(?=[/\\]|[A-Za-z]:)${PATH_START}(?:(?:${roots})(?![\w-])|${windowsRoot})${PATH_REST}`,
      'g',
    )
    const usualNames = String.raw`[A-Z][A-Z\d_]{0,60}_(?:API_KEY|ACCESS_KEY|SECRET_KEY|TOKEN|SECRET|PASSWORD)`
    this.variables = new RegExp(String.raw`\b(?:${usualNames}|${anyOf(variableNames)})\b`, 'g')
  }

  /** Removes secrets, local paths and the names of sensitive variables. */
  text(text: string): string {
    return this.replace(this.replace(this.withoutSecrets(text), this.paths, PATH), this.variables, VARIABLE)
  }

  /** Removes the keys in use, and whatever is shaped or labelled like one. */
  withoutSecrets(text: string): string {
    let clean = this.replace(this.replace(text, this.knownSecrets, SECRET), this.keyShapes, SECRET)
    for (const pattern of LABELLED_SECRETS) {
      clean = clean.replace(pattern, (_match, label: string) => label + this.counted(SECRET))
    }
    return clean
  }

  /** As `text`, for every string in a JSON value; a string under a name such as `apiKey` goes whole. */
  value<Value>(value: Value): Value {
    return mapStrings(value, (text, field) =>
      text && field && SECRET_FIELD.test(field) ? this.counted(SECRET) : this.text(text),
    ) as Value
  }

  /** Removes the keys in use and nothing else. For what we store, which must otherwise stay as it was. */
  withoutKeys<Value>(value: Value): Value {
    return mapStrings(value, text => this.replace(text, this.knownSecrets, SECRET)) as Value
  }

  private replace(text: string, pattern: RegExp, mark: string): string {
    return text.replace(pattern, () => this.counted(mark))
  }

  private counted(mark: string): string {
    this.count++
    return mark
  }
}
