/** Which of DSH's tools a harness's `disabledTools` stand for. */

/** `WebSearch`, `web-search` and `web_search` are one name. */
const keyOf = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '')

/** Tools that do the same job under another name. A shell can do any job, and is only off when it is named. */
const SAME_JOB: Record<string, string[]> = {
  read: ['strreplaceeditor', 'readimage'],
  write: ['strreplaceeditor'],
  edit: ['strreplaceeditor'],
  bash: ['pwsh'],
  pwsh: ['bash'],
  shell: ['bash', 'pwsh'],
  subagent: ['subagentfork'],
  task: ['subagent', 'subagentfork'],
}

export function disabledBy(names: readonly string[]): (tool: string) => boolean {
  const keys = new Set(names.map(keyOf).flatMap(key => [key, ...(Object.hasOwn(SAME_JOB, key) ? SAME_JOB[key]! : [])]))
  return tool => keys.has(keyOf(tool))
}
