import type { Rational } from './rational.ts'
export const formsOf = (value: Rational): Rational[] => [value]
