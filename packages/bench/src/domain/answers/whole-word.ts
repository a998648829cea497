/** Finds a word, a phrase or a number where it is not part of a longer one. */

/** Scripts that put no space between a word and what follows it, so any position may be a boundary. */
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]`
const WORD = String.raw`[[\p{L}\p{M}\p{Nd}]--${UNSPACED}]`
const HAN_NUMERAL = '[零一二三四五六七八九十百千万亿]'

/** Each alternative describes a position inside a word or a number. */
const INSIDE = new RegExp(
  [
    String.raw`(?<=${WORD}_?)(?=${WORD})|(?<=${WORD})(?=_${WORD})`,
    String.raw`(?<=\d)(?=\.\d|,\d{3}(?!\d))|(?<=\d\.)(?=\d)|(?<=\d,)(?=\d{3}(?!\d))`,
    // After a minus sign or a bare decimal point.
    String.raw`(?<=(?:^|[\s\(=:])[\-−.])(?=\d)`,
    `(?<=${HAN_NUMERAL})(?=${HAN_NUMERAL})`,
    // Between C and the rest of C++ or C#.
    String.raw`(?<=[A-Za-z])(?=(?:\+\+|#)(?!\w))`,
  ].join('|'),
  'vy',
)

function isInside(text: string, position: number): boolean {
  INSIDE.lastIndex = position
  return INSIDE.test(text)
}

export function* wholeWordPositions(text: string, word: string): Generator<number> {
  if (!word) return
  for (let start = text.indexOf(word); start >= 0; start = text.indexOf(word, start + 1)) {
    if (!isInside(text, start) && !isInside(text, start + word.length)) yield start
  }
}

/** Lower case that keeps every position: İ alone would grow by a character. */
export const foldCase = (text: string): string => text.replaceAll('İ', 'i').toLowerCase()
