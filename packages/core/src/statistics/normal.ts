/** The standard normal distribution. */

const SERIES_LIMIT = 3
const TERMS = 40

/** The chance of a value above `z`: by the power series near the middle, and by Laplace's continued fraction beyond. */
export function normalTail(z: number): number {
  if (z < 0) return 1 - normalTail(-z)
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI)
  let rest = 0
  if (z < SERIES_LIMIT) {
    for (let term = TERMS; term > 0; term--) rest = ((1 + rest) * z * z) / (2 * term + 1)
    return 0.5 - density * z * (1 + rest)
  }
  for (let term = TERMS; term > 0; term--) rest = term / (z + rest)
  return density / (z + rest)
}

/** The `z` above which lies a share `tail`, of at most a half. */
export function normalCut(tail: number): number {
  let z = 0
  for (let step = 8; step > 1e-9; step /= 2) if (normalTail(z + step) >= tail) z += step
  return z
}
