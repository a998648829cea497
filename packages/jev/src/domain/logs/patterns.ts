/**
 * What kind of line this is, by the habits of common test runners, compilers and package managers, and by general
 * words for the rest. The first rule that matches wins, so a passing test may have "error" in its name.
 */

export type Kind =
  /** How the command, or a part of it, ended badly. */
  | 'verdict'
  | 'failure'
  /** Says that something failed, in words of no known tool. */
  | 'complaint'
  /** Mentions trouble, but not in a form that proves any. */
  | 'suspect'
  | 'summary'
  | 'warning'
  /** A command, or the title of a step. */
  | 'heading'
  | 'frame'
  /** A test that passed or was skipped. */
  | 'pass'
  | 'progress'
  | 'plain'
  | 'blank'

/** Several spellings of one thing. Lines of one rule compete with each other for room, not with other rules' lines. */
const rule = (kind: Kind, ...spellings: RegExp[]) => ({
  kind,
  namesTest: false,
  pattern: new RegExp(spellings.map(({ source }) => source).join('|'), spellings[0]!.flags),
})

const failedTest = (spelling: RegExp) => ({ ...rule('failure', spelling), namesTest: true })

export const RULES = [
  // Totals, even behind a tick.
  rule('verdict', /^[✓✔√] *\d+ passed\b.*\b[1-9]\d* failed\b/),
  rule(
    'pass',
    /^(?:[✓✔√○↓﹣]|PASS\b(?!:? *\d+$)|SKIP\b(?!:? *\d+$)|--- (?:PASS|SKIP):|ok \d+\b|ok {2,}\S|ok\s+\S+\s+(?:[\d.]+s|\(cached\)))/,
    /^\[ +(?:OK|SKIPPED) +\] |^(?:Passed|Skipped) \S+.* \[[<\d]|^\(pass\) |^\d+\/\d+ Test +#\d+: .* Passed +[\d.]+ sec/,
    /^(?:\[gw\d+\] )?(?:\[ *\d+%\] )?(?:PASSED|SKIPPED|XFAIL) /,
    /^\S+(?:::| > )(?!.* (?:FAILED|ERROR)\b).* (?:PASSED|SKIPPED|XFAIL)(?: \(.*\))?(?: +\[ *\d+%\])?$/,
    / \.\.\. (?:ok|ignored(?:, .*)?|skipped(?: .*)?)(?: <?\(?[\d.]+m?s\)?>?)?$/,
    /^(?:\S+\.py )?[.sx]{4,}(?: +\[ *\d+%\]| +\d+ \/ \d+ \( *\d+%\))?$|^\S+\.py [.sx]+ +\[ *\d+%\]$/,
    /^Tests run: \d+, Failures: 0, Errors: 0, .*Time elapsed|\.{5}(?:\(no files to check\))?(?:Passed|Skipped)$/,
  ),
  rule(
    'progress',
    /^=== (?:RUN|PAUSE|CONT|NAME) |^\[ RUN +\] |^# Subtest: |^Start +\d+: |^START +(?:\[|\()|^\? +\S+\s+\[no test files\]/,
    /^(?:duration_ms: [\d.]+|type: '(?:test|suite)'|---|\.\.\.)$|^\S+\.py::[^\s[]+(?:\[(?!.* (?:FAILED|ERROR)\b).*\])?$/,
  ),
  rule('verdict', /^(?:##\[error\]|::error\b)/),
  rule(
    'verdict',
    /\bexit(?:ed|ing)?(?: with)?(?: (?:non-zero )?(?:exit|error))?[ _-]?(?:code|status|value)[:= ]+[('"]?-?(?!0\b)\d/i,
    /\b(?:returned (?:a )?non-zero|build (?:failed|failure)|command failed|killed by signal|timed out after)|\*\*\* .*\b(?:error \d|stop\.)/i,
  ),
  rule(
    'verdict',
    /(?<![\w.:#/-])[1-9]\d* (?:of \d+ )?(?:(?:tests?|specs?|suites?|checks?|files?) )?(?:failed|failing|failures?|errors?|problems?)\b(?![:/-])/i,
    /\b(?:fail(?:ed|ures?)|errors)[:=] *[1-9]\d*(?:[,)]|$)|^[#ℹ] (?:fail|cancelled|error):? +[1-9]/i,
    /\b(?:failed|unreachable|rc)=[1-9]|\bpassed:? \d+,? failed:? [1-9]/i,
    /^test result: failed|^no tests? (?:found|ran|files found)/i,
  ),
  rule(
    'summary',
    /(?<![\w.:#/-])\d+ (?:tests? )?(?:passed|passing|skipped|pending|examples?|vulnerabilit(?:y|ies))\b/,
    /^(?:Tests?(?: Suites| Files| run)?:? +\d|Ran \d+ tests?|OK(?: \(.*\))?$|[#ℹ] (?:tests|pass|fail|skipped) \d)/,
    /^(?:collected \d+ item|Complete job name|Passed! )/,
    /^(?:BUILD SUCCESS|Finished\b|Successfully (?:installed|built)|added \d+ packages?|Done in |Time: |Total time|Duration |TOTAL |coverage: )/,
  ),
  failedTest(
    /^(?:\[gw\d+\] )?(?:\[ *\d+%\] )?(?:FAILED|FAIL|--- FAIL:|not ok|\[ +FAILED +\]|\(fail\)|TIMEOUT|SIG[A-Z]+ +\[)(?![\w-])/,
  ),
  failedTest(/^[✗✘✕×✖❌⨯]|^● (?!Console)|^\d+\) \S|^Failed \S+.* \[[<\d]|^rspec \S+:\d+/u),
  rule(
    'failure',
    /\b(?:FAILED|FAILURE|FAIL)\b(?![:=] *0\b)|<<< ERROR|(?:\.{3}|\*{3}) ?(?:Failed|ERROR|Timeout)|^\S+\.py [.sx]*[FE][.sxFE]* +\[| ERROR +\[ *\d+%\]$/,
  ),
  rule(
    'failure',
    /^_+ .+ _+$|^=+ (?:FAILURES|ERRORS|short test summary info) =+$|^---- .+ ----$|^⎯+ .+ ⎯+$|^[Ff]ailures:$|^=== Failed/,
  ),
  // A crash.
  rule(
    'failure',
    /^(?:panic:|Traceback \(most|goroutine \d+ \[running|Exception in thread|Caused by:|\* What went wrong|Unhandled|Uncaught|Killed$|Aborted\b)/,
    /panicked at|Segmentation fault|core dumped|SIG(?:SEGV|ABRT|KILL|BUS)|[A-Z]\w+Sanitizer:|DATA RACE/,
    /[Oo]ut of memory|No space left|undefined reference/,
  ),
  rule('failure', /^E {2,}\S|^> {3,}\S/),
  rule(
    'failure',
    /^(?:[\w$]+[.:]{1,2})*\w*(?:Error|Exception|Failure)(?: \[\w+\])?(?::|$)|^\S+:\d+: \w+(?:Error|Exception)$/,
  ),
  rule('failure', /^\*\* \([\w.]+\) |:\d+:in .* \([\w:]+(?:Error|Exception)\)$|^│ Error: |^! [A-Z]| TIMEOUT in \d/),
  // What was expected, and what came.
  rule(
    'failure',
    /^(?:[-+] )?(?:expected|received|actual|left|right|got|want(?:ed)?)(?: \w+)? *:|^[-+] (?:expected|received|actual)\b/i,
    /^assert(?:ion)?\b.*fail|^diff --git |^@@ -\d/i,
  ),
  // Compilers and linters.
  rule(
    'failure',
    /(?:^|[:)\]] |\d +| - )(?:fatal )?error(?:\[\w+\]| [A-Z]+\d+)?(?::| {2})/,
    /^\S+\.\w+:\d+:\d+: (?!warning|note|info)|^\S+_test\.go:\d+: .*\b(?:want|got|expected)\b/,
  ),
  rule(
    'failure',
    /^\[?(?:fatal|error|err|critical|severe)\b(?![.=/_-][\w-])|^npm (?:err!|error)|\berr_pnpm_|^e: |^cmake error|: command not found$/i,
  ),
  // Structured logs: logfmt, JSON, glog and logcat.
  rule(
    'failure',
    /(?<![\w-])(?:level|lvl|severity)(?:=|": ?)"?(?:error|fatal|panic|critical|ERROR|FATAL|CRITICAL)\b|^\{"level":[56]0,/,
    /^[EF](?:\d{4} \d\d:|\/[\w.-]+ *[(:])/,
  ),
  rule(
    'warning',
    /^(?:npm |##|\S+: )?\[?(?:warn(?:ing)?|deprecat(?:ed|ion))\b|: warning\b|\d +warning {2}|\wwarning: /i,
  ),
  rule(
    'frame',
    /^at \S.*[:(]|^File ".+", line \d|^\S+\.\w+:\d+(?::| \+0x|$)|^(?:-->|❯|from) \S+:\d|^\d+: +\S+::|^#\d+ +0x/,
  ),
  // Before progress, whose words may start the same line.
  rule('complaint', /: (?:Permission denied|No such file or directory|Connection refused|Read-only file system)\b/),
  rule(
    'progress',
    /^(?:Download(?:ing|ed)|Compiling|Checking|Fresh|Collecting|Fetch(?:ing|ed)) (?!.* (?:[Ff]ailed|[Ee]rror|ERROR)(?:[:.! ]|$))/,
    /^(?:Unpacking|Extracting|Installing|Resolving|Updating|Adding|Pulling) (?!.* (?:[Ff]ailed|[Ee]rror|ERROR)(?:[:.! ]|$))/,
    /^(?:Requirement already satisfied|Using cached|Preparing to unpack|Selecting previously|Setting up|Processing triggers|\(Reading database|Get:\d|Hit:\d)/,
    /^(?:remote: )?(?:Counting|Compressing|Receiving|Enumerating) objects|^Progress\b|^go: downloading |^npm (?:http|timing|verb|sill)/,
    /^\* \[new (?:branch|tag)\]/,
    /^\[ *\d+(?:%|\/\d+)\] (?:Building|Linking|Built|Compiling|Generating)|^(?:CC|CXX|LD|AR) +\S+$/,
    /^> Task \S+(?: (?:UP-TO-DATE|NO-SOURCE|FROM-CACHE|SKIPPED))?$/,
    /^(?:extracting )?sha256:[\da-f]{12}|^[\da-f]{12}: (?:Pull|Wait|Verif|Download|Already)/,
    /^(?:DONE [\d.]+s|CACHED|##\[endgroup\])$|[━█▓░]{5}|\[[=#]{3,}>? *\]/,
  ),
  rule(
    'complaint',
    /(?<![\w./=-])(?<!\b(?:0|no|if) )(?:failed(?: (?:to|with|due|for|because|in|on|after)\b|[.:!]?$|: \D)|\w*(?:error|exception|fatal): +[^\s\d])/i,
  ),
  rule(
    'suspect',
    /(?<![\w./=-])(?<!\b(?:0|no) )(?:errors?|fail(?:s|ed|ures?|ing)?|fatal|exception|panic|crash(?:ed)?)(?![\w/=-]|\.\w|"?: *(?:0|false|null)\b)/i,
    /\b(?:denied|refused|forbidden|unauthori[sz]ed|timed out|not found|no such|cannot|can't|could not|couldn't|unable to)\b/i,
    /\b(?:unexpected|mismatch|does not (?:match|exist)|conflict|exceeded|not (?:allowed|formatted)|would reformat)\b|错误|失败|异常/i,
    /\b(?:GET|HEAD|POST|PUT|PATCH|DELETE) \S+(?: HTTP\/[\d.]+"?)? 5\d\d\b|\b(?:CrashLoopBackOff|ImagePullBackOff|OOMKilled)\b/,
  ),
  rule(
    'heading',
    /^(?:##\[group\]|\[command\]|\$ |\+{1,3} [a-z./]|> \S+@|==> |Step \d+\/\d+ |\[[\w -]*\d+\/\d+\] [A-Z]{3}|--- \S+:\S+ .*---$|Running |={3,} .+ ={3,}$)/,
  ),
  rule('progress', /^(?:[\w .:/-]{0,60} )?[[(]? *\d+(?:\.\d+)?%(?:[\])|]|$| +[[(|\d])/),
] as const

/** What runners put before each line of a tool's own output: a time, a build step, a task's or a container's name. */
const PREFIX = new RegExp(
  [
    /^\s*(?:\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?Z?\]? +)?/,
    /(?:(#\d+) (?!0x| )(?:\d+\.\d+ )?|[\w@/.-]+:(?:build|test|lint|typecheck)[\w:-]*: |[\w.-]+[-_]\d+ +\| |\[INFO\] ?)?\s*/,
  ]
    .map(({ source }) => source)
    .join(''),
)

export interface Reading {
  kind: Kind
  /** The index of the rule that matched; `RULES.length` for none. */
  rule: number
  /** The line without its prefix and indentation. */
  body: string
  /** Tells apart the interleaved steps of a Docker build. */
  stream: string
}

export function classify(line: string): Reading {
  const [prefix, stream = ''] = PREFIX.exec(line)!
  const body = line.slice(prefix.length).trimEnd()
  const index = body ? RULES.findIndex(({ pattern }) => pattern.test(body)) : -1
  const kind = RULES[index]?.kind ?? (body ? 'plain' : 'blank')
  return { kind, rule: index < 0 ? RULES.length : index, body, stream }
}

const DURATION = /(?:[\s([<])(\d+(?:\.\d+)?) ?(ms|s|sec)\b(?!.*\d ?m?s\b)/

/** How long a test took, where its line says so. */
export function durationMs(body: string): number | undefined {
  const match = DURATION.exec(body)
  return match ? Number(match[1]) * (match[2] === 'ms' ? 1 : 1000) : undefined
}
