/** The one redactor for everything that leaves the machine. */

/** What is known of this machine, beyond the patterns that hold everywhere. */
export interface LocalFacts {
  /** Values of the keys in use. */
  secrets?: readonly string[]
  /** Values that are secret but may be ordinary words, such as `postgres`. What we store keeps them. */
  passwords?: readonly string[]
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

/** Whatever stands under one of these names is a secret. */
const SECRET_NAMES = [
  '(?:api|access|secret|private)[_-]?key',
  '(?:access|refresh|auth|api|bearer|session|bot|client|app)[_-]?(?:token|secret)',
  'password|passwd|passphrase|authorization',
].join('|')
/** These are everyday words too, so the value must also look like a key. */
const DOUBTFUL_NAMES = 'token|secret|cookie'
const KEY_LIKE = String.raw`(?=[\w.+/=-]{0,60}\d)(?=[\w.+/=-]{0,60}[a-z])[\w.+/=-]{12,}`
const SECRET_FIELD = new RegExp(`(?:${SECRET_NAMES})$`, 'i')
const DOUBTFUL_FIELD = new RegExp(`(?:${DOUBTFUL_NAMES})$`, 'i')
const KEY_LIKE_VALUE = new RegExp(`^${KEY_LIKE}`, 'i')

const isSecretField = (field: string, value: string): boolean =>
  value !== '' && (SECRET_FIELD.test(field) || (DOUBTFUL_FIELD.test(field) && KEY_LIKE_VALUE.test(value)))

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
  String.raw`(\bBearer {1,4})${KEY_LIKE}`,
  String.raw`(\bAuthorization: (?:Basic|Bearer) {1,4})[\w.+/=-]{8,}`,
  String.raw`(://[^\s/:@]{0,200}:)[^\s/@]{1,500}(?=@)`,
  String.raw`((?:${SECRET_NAMES})\\?["']? {0,4}[:=] {0,4}\\?(["']))(?!\[redacted\])[^"'\\\n]{4,500}(?=\\?\2)`,
  // Unquoted, a value needs a digit: `password = form.read()` is code.
  String.raw`((?:${SECRET_NAMES}) {0,4}[:=] {0,4})(?=[\w.+/@#$%!-]{0,60}\d)[\w.+/@#$%!-]{6,}=*(?![\w(])`,
  String.raw`((?:${DOUBTFUL_NAMES})\\?["']? {0,4}[:=] {0,4}\\?["']?)${KEY_LIKE}(?![\w(])`,
].map(source => new RegExp(source, 'gi'))

/** Narrow, because `f:\mathbb{R}` and `"Part C:\nfoo"` start like paths. */
const WINDOWS_ROOT = String.raw`[C-Zc-e]:(?=\\{1,2}(?!n(?!ode))[\w. -]{2,60}(?:\\{1,2}\w|\.\w)|/[A-Z]\w*/)|\\\\[\w.-]{2,}(?=\\\w{2})`
const VARIABLE_ENDINGS = '(?:API|ACCESS|SECRET)_KEY|(?:ACCESS|AUTH|API|BOT)_TOKEN|SECRET|PASSWORD'
const USUAL_VARIABLES = String.raw`[A-Z][A-Z\d_]{0,60}_(?:${VARIABLE_ENDINGS})|(?:GITHUB|GH|NPM|HF)_TOKEN`

const USUAL_FOLDERS = '/home /Users /root /tmp /var /private /opt /mnt /media /srv /Volumes'.split(' ')
const NOT_IN_PATH = String.raw`\s\\/"'\x60<>|:*?,;()[\]{}`
/** A space belongs to a path only when a later separator shows that it is inside a folder's name. */
const MORE_WORDS = String.raw`(?: [^${NOT_IN_PATH}.a-z][^${NOT_IN_PATH}]*){1,2}(?=[\\/])`
const PATH_REST = String.raw`(?:[\\/]+(?:[^${NOT_IN_PATH}]+(?:${MORE_WORDS})?)?)*(?<![.!])`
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
  private readonly knownKeys: RegExp
  private readonly knownSecrets: RegExp
  private readonly keyShapes = new RegExp(KEY_SHAPES.map(shape => shape.source).join('|'), 'g')
  private readonly paths: RegExp
  private readonly variables: RegExp

  constructor({ secrets = [], passwords = [], variableNames = [], folders = [] }: LocalFacts = {}) {
    const spellings = (text: string) => [text, JSON.stringify(text).slice(1, -1)]
    const patternOf = (values: readonly string[]) => {
      const usable = values.filter(value => value.length >= MIN_SECRET_LENGTH).map(value => value.toWellFormed())
      return new RegExp(anyOf([...usable.flatMap(spellings), ...usable.map(encodeURIComponent)]), 'g')
    }
    this.knownKeys = patternOf(secrets)
    this.knownSecrets = patternOf([...secrets, ...passwords])
    const roots = anyOf([...USUAL_FOLDERS, ...folders.filter(folder => folder.length > 1).flatMap(spellings)])
    this.paths = new RegExp(
      String.raw`(?=[/\\]|[A-Za-z]:)${PATH_START}(?:(?:${roots})(?![\w-])|${WINDOWS_ROOT})${PATH_REST}`,
      'g',
    )
    this.variables = new RegExp(String.raw`\b(?:${USUAL_VARIABLES}|${anyOf(variableNames)})\b`, 'g')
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
      field && isSecretField(field, text) ? this.counted(SECRET) : this.text(text),
    ) as Value
  }

  /** Removes the keys in use and nothing else. For what we store, which must otherwise stay as it was. */
  withoutKeys<Value>(value: Value): Value {
    return mapStrings(value, text => this.replace(text, this.knownKeys, SECRET)) as Value
  }

  private replace(text: string, pattern: RegExp, mark: string): string {
    return text.replace(pattern, () => this.counted(mark))
  }

  private counted(mark: string): string {
    this.count++
    return mark
  }
}
