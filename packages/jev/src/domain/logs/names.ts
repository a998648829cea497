/** Words of a request or a command that may name a test: quoted phrases, and identifiers. */

const MAX_NAMES = 50

export function testNames(text: string): string[] {
  const quoted = Array.from(text.matchAll(/(?<!\w)["'`“「]([^"'`”」\n]{4,120})["'`”」](?!\w)/g), match => match[1]!)
  // A file's name is on the line of every test in it, so it singles out none.
  const identifiers = text.match(/(?<![\w/.-])(?:[A-Za-z\d]+_\w+|[A-Za-z][a-z\d]+[A-Z]\w+)(?![\w/-]|\.\w)/g) ?? []
  return [...new Set([...quoted, ...identifiers])].slice(0, MAX_NAMES)
}
