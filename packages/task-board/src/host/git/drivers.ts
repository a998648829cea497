/**
 * The user's filters and merge drivers, as git may run them on a worktree. git starts them at its top, where
 * `./clean.sh`, `python -m nbstripout` or `npx` would find the agent's files, and run those outside the sandbox.
 */
export const LIST_DRIVERS = [
  'config',
  '-z',
  '--get-regexp',
  String.raw`^(filter\..+\.(clean|smudge|process)|merge\..+\.driver)$`,
]

/** These run nothing from the folder, and do look at the file by its name. */
const STAYS = /^git[- ](?:lfs|annex) [\w %-]+$/
const TEXT_MERGE = 'git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1'

/** `listing` is the output of `LIST_DRIVERS`. Filters start in the user's `checkout`; merges are of plain text. */
export function safeDrivers(listing: string, checkout: string): { args: string[]; env: Record<string, string> } {
  const commands = new Map(Array.from(listing.matchAll(/([^\0\n]+)\n([^\0]*)/g), ([, key, value]) => [key!, value!]))
  const args: string[] = []
  const env: Record<string, string> = { WORKS_CHECKOUT: checkout }
  for (const [key, command] of commands) {
    if (!command || STAYS.test(command)) continue
    const variable = `WORKS_DRIVER_${args.length}`
    args.push(`--config-env=${key}=${variable}`)
    env[variable] = key.startsWith('merge.')
      ? TEXT_MERGE
      : `cd "$WORKS_CHECKOUT" || exit 1; export GIT_WORK_TREE=.; ${command}`
  }
  return { args, env }
}
