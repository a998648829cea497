/** Names and paths that a client chose, on their way to the disk. */
const MAX_NAME_BYTES = 200
// oxlint-disable-next-line no-control-regex -- these are what a file name must not hold
const UNUSABLE = /[\0-\x1f\x7f<>:"|?*]/g
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i

const splitExtension = (name: string) => /^(.+?)(\.[^.]{1,16})?$/s.exec(name)!.slice(1) as [string, string?]

/** The last step of `name`, in a form that every system accepts. */
export function safeName(name: string, fallback = 'file'): string {
  const last = name.slice(name.replaceAll('\\', '/').lastIndexOf('/') + 1).slice(-1_000)
  const clean = last
    .replace(UNUSABLE, '_')
    .trim()
    .replace(/[. ]+$/, '')
    .toWellFormed()
  const [stem, extension = ''] = splitExtension(clean || fallback)
  const letters = [...stem].slice(0, MAX_NAME_BYTES)
  while (new TextEncoder().encode(letters.join('') + extension).length > MAX_NAME_BYTES) letters.pop()
  return (WINDOWS_DEVICE.test(clean) ? '_' : '') + letters.join('') + extension
}

export function numberedName(name: string, copy: number): string {
  const [stem, extension = ''] = splitExtension(name)
  return copy > 1 ? `${stem}-${copy}${extension}` : name
}

/** Whether `path` stays below the folder that it is relative to, whatever the system. */
export const isPlainPath = (path: string): boolean => path.split('/').every(step => step === safeName(step))
