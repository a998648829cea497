/**
 * Numbers distinct texts and counts them. It keeps a 53-bit hash in place of each: a Map would hold on to a string for
 * every line of a log, and collecting those makes a large log slower than its size explains.
 */

function hashOf(text: string): number {
  let low = 0x811c9dc5
  let high = text.length
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index)
    low = Math.imul(low ^ code, 0x9e3779b1)
    high = Math.imul(high ^ code, 0x85ebca6b)
    low ^= low >>> 15
    high ^= high >>> 13
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0)
}

export class Tally {
  /** By id. */
  readonly counts: number[] = []
  private readonly hashes: number[] = []
  /** An open-addressed table of ids; -1 is a free place. */
  private places = new Int32Array(256).fill(-1)

  /** Counts the text, and gives its id. */
  add(text: string): number {
    const hash = hashOf(text)
    const place = this.placeOf(hash)
    let id = this.places[place]!
    if (id < 0) {
      id = this.places[place] = this.hashes.push(hash) - 1
      this.counts.push(0)
      if (id * 2 > this.places.length) this.grow()
    }
    this.counts[id]!++
    return id
  }

  private placeOf(hash: number): number {
    const { places, hashes } = this
    const mask = places.length - 1
    let place = hash & mask
    while (places[place]! >= 0 && hashes[places[place]!] !== hash) place = (place + 1) & mask
    return place
  }

  private grow(): void {
    this.places = new Int32Array(this.places.length * 2).fill(-1)
    this.hashes.forEach((hash, id) => (this.places[this.placeOf(hash)] = id))
  }
}
