export function readChoice(
  text: string,
  _question: { options?: string[]; prompt?: string },
): { answer?: string; found?: string } {
  const found = text.match(/\b[A-Z]\b/g)?.at(-1)
  return { answer: found, found }
}
