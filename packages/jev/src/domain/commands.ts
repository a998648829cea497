/** What a shell command is, as far as its text shows. */

/** Programs that show data. What they print is what the agent asked to read, and is never folded. */
const SHOWS_DATA = new RegExp(
  String.raw`^(?:cat|bat|head|tail|less|more|nl|sed|awk|cut|sort|uniq|tr|wc|[ef]?grep|rg|ag|find|fd|ls|tree|du|df|ps|diff|jq|yq|xxd|od|strings|column` +
    String.raw`|echo|printf|pwd|cd|export|printenv|true|man|curl|sqlite3|psql|mysql|type|dir|Get-\w+|Select-\w+` +
    String.raw`|git(?: +-[Cc] +\S+| +--[\w-]+)* +(?:diff|show|log|blame|grep|status|ls-files|ls-tree|branch|tag|cat-file)` +
    String.raw`|gh +(?:api|(?:pr|issue) +\w+))(?: |$)|^(?:done|fi|for .*)$| --help$`,
  'i',
)

export const showsData = (part: string): boolean => SHOWS_DATA.test(part)

/** The pieces between `separator`, each from its program's name on. */
const split = (command: string, separator: RegExp): string[] =>
  command
    .split(separator)
    .map(part => part.replace(/^[\s({]*(?:(?:do|then|else|sudo|\w+=\S*) +)*/, '').trim())
    .filter(Boolean)

const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"/g

/** Each program that a command starts, with its arguments. A quote in a comment or a here-document hides no line. */
export const partsOf = (command: string): string[] =>
  split(/#|<</.test(command) ? command : command.replace(QUOTED, 'quoted'), /[;|\n]|(?<![<>])&/)

/** True unless every pipeline in it starts with a program that only shows data. */
export const writesLog = (command: string): boolean =>
  !split(command.replace(QUOTED, 'quoted'), /&&|\|\||[;\n]/).every(showsData)

const program = (names: string, rest = '') =>
  new RegExp(String.raw`(?<![\w.-])(?:${names})(?:\.exe)?(?![\w./-])${rest && `[^;&|\\n]{0,2000}?(?:${rest})`}`, 'i')

/** Never granted, whatever a judge says. A match anywhere counts, so a harmless look-alike only goes to the person. */
const DESTRUCTIVE = [
  // Deleting files.
  program('rm|rmdir|unlink|shred|srm|wipe|truncate|rimraf|trash|del|erase|rd|ri|Remove-\\w+|Clear-\\w+'),
  /\s--?(?:delete|remove-source-files)\b|\b(?:rmtree|rmSync|unlinkSync|os\.remove|fs\.rm|rm_rf)\b|\bmv\b.{0,500}\/dev\/null/,
  /\s--(?:del|remove-files)\b|-XDELETE\b|\b(?:cp|cat|install) +(?:-\S+ +)*\/dev\/null|(?:^|[;&|\n]) *(?::|true)? *>/,
  // Writing to a disk.
  program('dd|mkfs(?:\\.\\w+)?|[sg]?fdisk|parted|wipefs|diskutil|diskpart|Format-Volume|u?mount|cryptsetup|mkswap'),
  /\/dev\/(?!null\b|std(?:in|out|err)\b|u?random\b|zero\b)|\bformat [a-z]:/i,
  // Discarding Git history or changes.
  program(
    'git',
    String.raw`\b(?:reset|clean|restore|rebase|filter-\w+|prune|gc|reflog|update-ref|drop|clear|remove)\b`,
  ),
  program('git', String.raw`\s(?:-[a-z]*[fd][a-z]*|--force\S*|--mirror|--amend|--discard-changes|[+:]\S+)(?:\s|$)`),
  program('git', String.raw`checkout(?: \S+)? (?:--|\.)(?:\s|$)`),
  /\bgit\b[^;&|\n]{0,2000}?(?:\s-[BM]\b|switch +-C|checkout +(?:[^\s-]\S* +[^\s;&|]|\S+\.[a-z]+\b))/,
  // Running as another user.
  program('sudo|su|doas|pkexec|runas'),
  // Changing owners or permissions.
  program('chmod|chown|chgrp|chattr|setfacl|icacls|takeown|passwd|user(?:add|del|mod)|visudo'),
  // Stopping processes or the machine.
  program('kill|pkill|killall|taskkill|Stop-\\w+|Restart-\\w+|shutdown|reboot|halt|poweroff'),
  // Changing services or the firewall.
  program('systemctl|launchctl|crontab|schtasks|iptables|nft|ufw|reg|setx'),
  // Destroying data or infrastructure.
  program(
    'drop(?:db)?|destroy|delete|purge|prune|flush(?:all|db)|uninstall|autoremove|rmi|unpublish|terminate-\\w+|delete-[\\w-]+',
  ),
  program(
    'apt(?:-get)?|dnf|yum|brew|docker(?:-compose)?|npm|pnpm|yarn|cargo|go|make|conda|aws',
    String.raw`\s(?:remove|un|r|down|rb|clean|cleanup|yank)(?:\s|$)`,
  ),
  // Running code that cannot be read.
  program('eval|iex|Invoke-Expression|base64|xxd|xargs'),
  /\|\s*(?:\S*\/)?(?:\w{0,4}sh|python\d?|node|perl|ruby)\b|\$\(|<\(|`|\s-enc\w*\s/i,
  /(?:^|[;&|(\n])\s*\w*\$(?:\{\w+\}|\w+\b)(?![/\\])|\\x[\da-f]{2}/i,
  // A variable or a wildcard can spell any program, and any hidden folder.
  /\$(?!(?:HOME|PWD|USER|TMPDIR)\b|\{(?:HOME|PWD|USER|TMPDIR)\})[\w{'@*]|\b(?:HOME|PWD|USER|TMPDIR)=/,
  /(?:^|[;&|(\n]) *(?:\w+=\S* +)*[\w/.~-]*(?:[*?]|[[{]\S)|bin\/[\w.-]*[*?[{]|\/\.[\w-]*[*?[{]|\w\{\w*,\w*\}/,
  /\bsystem *\(|\bgit +(?:-C +\S+ +)?(?:-c|config)\s/,
  program(
    'python[\\d.]*|node|perl|ruby|php|deno|bun',
    String.raw`\s(?:-[a-z\d]{0,5}[cepr]|--eval|--print|-)(?:[\s='"]|$)|<`,
  ),
  // Touching keys or start-up files.
  /\.(?:ssh|gnupg|aws|kube|netrc|npmrc|dsh[\w-]*|bashrc|zshrc|zshenv|[a-z_]*profile|gitconfig)\b/i,
  /\.(?:bash_\w+|zlogin|pypirc|docker)\b|\.config\/(?:fish|git|gh|systemd)\b|\bssh-(?:keygen|add|copy-id)\b/i,
  /\.git[/\\](?:hooks|config)|\/etc\/|credentials|authorized_keys|autostart|LaunchAgents/i,
]

export function isDestructive(operation: string): boolean {
  // The shell reads r"m" and r\m as rm.
  const spellings = [operation, operation.replace(/\\\n|["'\\]|\$(?=')/g, '')]
  return DESTRUCTIVE.some(pattern => spellings.some(text => pattern.test(text)))
}
