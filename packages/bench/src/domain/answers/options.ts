/** How the options of a multiple-choice question are lettered and listed. */

export const letterAt = (index: number): string => String.fromCharCode(65 + index)

export const listOptions = (options: readonly string[]): string =>
  options.map((option, index) => `${letterAt(index)}. ${option}`).join('\n')

/** The last list in a prompt whose lines are lettered from A on. */
export function optionsIn(prompt: string): string[] | undefined {
  let options: string[] = []
  for (const [, letter = '', option = ''] of prompt.matchAll(/^ {0,8}\(?([A-Za-z])[.):、．] ?(.+)/gm)) {
    if (letter.toUpperCase() === 'A') options = []
    if (letter.toUpperCase() === letterAt(options.length)) options.push(option.trim())
  }
  return options.length > 1 ? options : undefined
}
