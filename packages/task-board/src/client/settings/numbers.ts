/** The number in a text field, if it is a whole one within the bounds. */
export function wholeNumber(text: string, min: number, max: number): number | undefined {
  const digits = text.normalize('NFKC').trim()
  return /^\d+$/.test(digits) && Number(digits) >= min && Number(digits) <= max ? Number(digits) : undefined
}
