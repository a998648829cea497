/** Removes keys from text that arrives in pieces, though a key may be split between two of them. */

/** Above the length of any key. */
const HELD_CHARS = 4_096

const mayBeInKey = (code: number): boolean => code > 0x20 && code < 0x7f

export class Scrubber {
  private held = ''
  private readonly scrub: (text: string) => string

  constructor(scrub: (text: string) => string) {
    this.scrub = scrub
  }

  /** Gives what is safe to pass on: all but the last word, which may yet turn out to be a key. */
  push(piece: string): string {
    const text = this.scrub(this.held + piece)
    let end = text.length
    while (end > 0 && text.length - end < HELD_CHARS && mayBeInKey(text.charCodeAt(end - 1))) end--
    this.held = text.slice(end)
    return text.slice(0, end)
  }

  flush(): string {
    const rest = this.held
    this.held = ''
    return rest
  }
}
