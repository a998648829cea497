/** Exact arithmetic, so that long integers and the edges of a tolerance compare as they were written. */

export interface Rational {
  top: bigint
  /** Always positive. */
  bottom: bigint
}

export const integer = (value: number | bigint): Rational => ({ top: BigInt(value), bottom: 1n })

export const add = (a: Rational, b: Rational): Rational => ({
  top: a.top * b.bottom + b.top * a.bottom,
  bottom: a.bottom * b.bottom,
})

export const multiply = (a: Rational, b: Rational): Rational => ({ top: a.top * b.top, bottom: a.bottom * b.bottom })

export const negative = ({ top, bottom }: Rational): Rational => ({ top: -top, bottom })

/** `b` must be positive. */
export const divide = (a: Rational, b: Rational): Rational => multiply(a, { top: b.bottom, bottom: b.top })

/** `base` must be positive. */
export function power(base: Rational, exponent: number): Rational {
  const times = BigInt(Math.abs(exponent))
  const raised = { top: base.top ** times, bottom: base.bottom ** times }
  return exponent < 0 ? divide(integer(1), raised) : raised
}

/** Reads JavaScript's notation: `-12.5`, `.5`, `1e-7`. */
export function fromDecimal(text: string): Rational {
  const [digits = '', exponent = 0] = text.toLowerCase().split('e')
  const [whole = '', decimals = ''] = digits.split('.')
  return multiply(integer(BigInt(whole + decimals)), power(integer(10), Number(exponent) - decimals.length))
}

/** The decimal that the author wrote, not the binary fraction nearest to it. */
export const fromNumber = (value: number): Rational => fromDecimal(String(value))

const magnitude = (value: Rational): Rational => (value.top < 0n ? negative(value) : value)
const isAtMost = (a: Rational, b: Rational): boolean => a.top * b.bottom <= b.top * a.bottom
const isInteger = ({ top, bottom }: Rational): boolean => top % bottom === 0n

export const isEqual = (a: Rational, b: Rational): boolean => a.top * b.bottom === b.top * a.bottom

/** A double holds about 15 digits, so 1/3 has to equal 0.333333333333333. */
const ROUNDING: Rational = { top: 1n, bottom: 10n ** 14n }

/** Two integers are never equal by rounding. */
export function isWithin(actual: Rational, expected: Rational, tolerance: Rational): boolean {
  const distance = magnitude(add(actual, negative(expected)))
  if (isAtMost(distance, tolerance)) return true
  return !(isInteger(actual) && isInteger(expected)) && isAtMost(distance, multiply(magnitude(expected), ROUNDING))
}

/** Goes through decimal text, because dividing two rounded doubles would round twice. */
export function toNumber({ top, bottom }: Rational): number {
  if (bottom === 1n) return Number(top)
  const places = bottom.toString().length + 20
  return Number(`${(top * 10n ** BigInt(places)) / bottom}e-${places}`)
}
