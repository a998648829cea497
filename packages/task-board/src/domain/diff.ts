/** Reads git's machine output about a change. */
import type { DiffLine, FileChange } from '../api.ts'

const STATUSES: Record<string, FileChange['status']> = { A: 'added', D: 'deleted', R: 'renamed' }

/** The output of `git diff --raw --numstat -z`: first a record for each file, then its counts in the same order. */
export function parseChanges(output: string): FileChange[] {
  const fields = output.split('\0')
  const files: FileChange[] = []
  let at = 0
  while (fields[at]?.startsWith(':')) {
    const [oldMode, newMode, , , letter] = fields[at++]!.slice(1).split(' ')
    const status = STATUSES[letter![0]!] ?? 'modified'
    const oldPath = status === 'renamed' ? fields[at++] : undefined
    const isNewMode = oldMode !== newMode && status !== 'added' && status !== 'deleted'
    files.push({ path: fields[at++]!, status, oldPath, mode: isNewMode ? `${oldMode} → ${newMode}` : undefined })
  }
  for (const file of files) {
    const [added, removed] = fields[at]!.split('\t')
    if (added !== '-') file.lines = { added: Number(added), removed: Number(removed) }
    at += file.oldPath === undefined ? 1 : 3
  }
  return files
}

/** The hunks of a unified diff, with the numbers that each line has before and after. */
export function parsePatch(patch: string): DiffLine[] {
  const lines: DiffLine[] = []
  let at: { old: number; new: number } | undefined
  for (const line of patch.split('\n')) {
    const hunk = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(line)
    const text = line.slice(1).replace(/\r$/, '')
    if (hunk) {
      at = { old: Number(hunk[1]), new: Number(hunk[2]) }
      lines.push({ kind: 'hunk', text: line })
    } else if (!at) continue
    else if (line[0] === '+') lines.push({ kind: 'added', text, new: at.new++ })
    else if (line[0] === '-') lines.push({ kind: 'removed', text, old: at.old++ })
    else if (line[0] === ' ') lines.push({ kind: 'context', text, old: at.old++, new: at.new++ })
    else if (line[0] === '\\') lines.push({ kind: 'note', text: text.trim() })
    // The header of a second part, as when a file became a link.
    else at = undefined
  }
  return lines
}
