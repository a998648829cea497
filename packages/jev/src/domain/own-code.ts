/**
 * Whether a command may run code that the agent wrote. Its text would then say nothing of what it does. There are too
 * many ways to write a file and to run one, so this lists what cannot, and assumes the worst of the rest.
 */
import { partsOf, showsData } from './commands.ts'
import type { Call } from './evidence.ts'

const ONLY_READS = /^(?:read\w*|glob|grep|lsp|skill|todo_write|web_\w+|job_\w+|session_\w+|\w+_goal|ask_user_question)$/
/** Their arguments name what they change. Of other tools, such as a subagent, nothing is known. */
const NAMES_ITS_FILES = /^(?:bash|pwsh|write|edit|str_replace_editor)$/

/** Runs no file of the project. */
const PLAIN = /^(?:mkdir|touch|cp|mv|ln|cat|head|tail|ls|echo|printf|tee|cd|pwd|true|test|unzip|curl|wget)(?: |$)/
/** Runs what the project's recipes say, and none of its sources. */
const FOLLOWS_RECIPES = new RegExp(
  String.raw`^(?!.*(?:exec|-pack\b|--config))(?:git (?:add|commit|status|init|clone|fetch|pull|push|merge|checkout|switch|branch|tag|stash)` +
    String.raw`|(?:npm|pnpm|yarn) (?:install|i|ci|add)|pip3? (?:install|download)|cargo (?:build|check|fetch|add|install)|go (?:build|get|mod))(?: |$)`,
)
const RECIPE =
  /package\.json|\.npmrc|\.yarnrc|pnpmfile|setup\.(?:py|cfg)|pyproject\.toml|build\.rs|Cargo\.toml|\.cargo\b|\.git\b|\.husky|hooks?\b|pre-commit|\bnpm pkg\b/

const mayWrite = (part: string): boolean =>
  !showsData(part) || />(?!&| *\/dev\/null)|^(?:sed|awk|curl|find|sort|yq|sqlite3)\b| --(?:help|output)\b/.test(part)

function commandOf({ arguments: input }: Call): string | undefined {
  try {
    const { command } = JSON.parse(input)
    return typeof command === 'string' ? command : undefined
  } catch {
    return undefined
  }
}

/** `calls` are all of the session's. The command's own earlier tries, which the sandbox stopped, do not count. */
export function mayRunOwnCode(command: string, calls: readonly Call[]): boolean {
  const changes = calls.filter(call => {
    const earlier = /^(?:bash|pwsh)$/.test(call.name) ? commandOf(call) : undefined
    if (earlier === undefined) return !ONLY_READS.test(call.name)
    return earlier !== command && (/[$<]\(|`/.test(earlier) || partsOf(earlier).some(mayWrite))
  })
  const hasChangedRecipe =
    RECIPE.test(command) || changes.some(call => !NAMES_ITS_FILES.test(call.name) || RECIPE.test(call.arguments))
  // A variable can make any program load a file.
  const setsVariable = /(?:^|[;&|(\s])[A-Z_]*(?:PATH|PRELOAD|OPTIONS|ENV|COMMAND|WRAPPER|EDITOR|PAGER)=/.test(command)
  const parts = partsOf(command)
  const writers = parts.filter(mayWrite).length
  return parts.some(part => {
    // An earlier try may have run the command's later parts, so their order proves nothing.
    const isAfterChange = changes.length > 0 || writers > Number(mayWrite(part))
    return isAfterChange && (setsVariable || (FOLLOWS_RECIPES.test(part) ? hasChangedRecipe : !PLAIN.test(part)))
  })
}
