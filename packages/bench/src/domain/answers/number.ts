import { fromDecimal, type Rational } from './rational.ts'
export function readNumber(text: string, _prompt?: string): { answer?: Rational; found?: string } {
  const found = text
    .replaceAll(',', '')
    .match(/-?\d+(?:\.\d+)?/g)
    ?.at(-1)
  return found ? { answer: fromDecimal(found), found } : {}
}
