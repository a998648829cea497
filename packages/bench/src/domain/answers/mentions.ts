/** Finds where a reply names an option, by its letter or by its text, and what it says of it. */
import { letterAt } from './options.ts'
import { overlapping, type Span, textAfter, textBefore, toPlainText } from './plain-text.ts'
import { foldCase, wholeWordPositions } from './whole-word.ts'

export interface Mention extends Span {
  /** Several for "AC". */
  letter: string
  /** A `doubtful` letter counts only where the answer is announced or stands alone: a bare "b", or E of four options. */
  by: 'letter' | 'text' | 'doubtful'
  verdict?: 'right' | 'wrong'
}

/** Without the options, later letters are more likely variables, such as X or N. */
const DEFAULT_OPTION_COUNT = 10

const LETTERS =
  /(?<![\p{sc=Latin}\d°_]|[A-Za-z\d][-'.&])(?:[A-Za-z]|(?=[A-H]{2})A?B?C?D?E?F?G?H?)(?![\p{sc=Latin}\d+#_]|[-'&][A-Za-z\d]|\.[A-Za-z]\.)/gu
const LABEL_BEFORE = /(?:\b(?:options?|choices?|letter|answer) |选项? ?)$/i
const NAME_BEFORE =
  /(?:\b(?:vitamin|hepatitis|plan|type|group|class|grade|point|set|section|figure|appendix) |维生素|\w\()$/i
/** Words that can follow the letter A or I, but not the article or the pronoun. */
const AFTER_LETTER =
  /^ (?:is|isn't|and|or|because|since|as|but|seems|looks|fits|matches|describes|says|states|refers|has|does|doesn't|would be)\b/

function isWord(letter: string, before: string, after: string): boolean {
  if (!/^[AaI]$/.test(letter) || !/^ ["$]?[A-Za-z\d]/.test(after) || AFTER_LETTER.test(after)) return false
  // A capital in the middle of a sentence is no article.
  return letter !== 'A' || !/[a-z,] $/.test(before)
}

function letterMentions(text: string, texts: readonly Mention[], count: number): Mention[] {
  return [...text.matchAll(LETTERS)].flatMap(({ 0: written, index: start }): Mention | [] => {
    const letter = written.toUpperCase()
    const end = start + written.length
    const [before, after] = [textBefore(text, start), textAfter(text, end)]
    const [own] = overlapping(texts, { start, end: end + 2 })
    if (!written || (own && own.start <= start) || NAME_BEFORE.test(before) || /^ ?=/.test(after)) return []
    const isLabel =
      (LABEL_BEFORE.test(before) && written !== 'a') ||
      /^[)\]]/.test(after) ||
      (/(?:^|\n)$/.test(before) && /^[.:] /.test(after))
    if (!isLabel && own?.letter !== letter && isWord(written, before, after)) return []
    const isSure = letter.length === 1 && letter < letterAt(count) && (isLabel || written === letter)
    return { start, end, letter, by: isSure ? 'letter' : 'doubtful' }
  })
}

/** `lettered` is how many letters stand for options. */
function textMentions(text: string, options: readonly string[], lettered = options.length): Mention[] {
  const folded = foldCase(text)
  const phrases = options.map(option => foldCase(toPlainText(option).text).replace(/[.。]$/, ''))
  const all = phrases.flatMap((phrase, index): Mention[] => {
    // An option that is itself one of the letters could not be told from that letter.
    if (/^[a-z]$/.test(phrase) && phrase.toUpperCase() < letterAt(lettered)) return []
    // Letter case alone may tell two options apart, as with the genotypes Aa and aa.
    const isTwin = phrases.indexOf(phrase) !== phrases.lastIndexOf(phrase)
    const positions = isTwin ? wholeWordPositions(text, options[index]!) : wholeWordPositions(folded, phrase)
    return Array.from(positions, start => ({ start, end: start + phrase.length, letter: letterAt(index), by: 'text' }))
  })
  // "New York City" does not also name "York".
  let end = 0
  return all
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter(mention => mention.start >= end && (end = mention.end))
}

const WRONG_BEFORE =
  /(?:(?:\bnot|n't|\bneither|\bnor|\bthan|\binstead of|\b(?:eliminat|exclud)(?:e|es|ing)|\brul(?:e|es|ing) out|\bunlike)(?: be)?(?: options?)? |(?:不是|[不误错]选|而非|排除)(?:选项)? ?)\(?$/i
const WRONG_AFTER =
  /^\)?(?: ?\([^()]{1,30}\))?(?: (?:is|are|was|seems|would be) (?:also |clearly |both |all )?(?:wrong|incorrect|false|not|out|tempting|a distractor)\b| (?:isn't|aren't|doesn't|does not|cannot|can't)\b| ?(?:选?项)?是?都?(?:错|不对|不正确|不符合))/i
const RIGHT_AFTER =
  /^\)?(?: ?\([^()]{1,30}\))?(?: (?:is|seems|would be) (?:the )?(?:only )?(?:correct|right|best|answer|most \w+)\b| (?:fits|matches)\b| ?(?:选?项)?是?(?:正确|对的|符合题意))/i
const JOINER =
  /^[)$]?(?: ?\([^()]{1,30}\))?(?:,? \(?(?:or|and|nor)(?: maybe| perhaps| possibly)? |, (?:maybe|perhaps) | ?(?:[,/&、和与]|或者?|还是) ?| )(?:option )?[($]?$/i

/** Whether two mentions are items of one list, as in "A, B or C". */
export const areJoined = (text: string, left: Span, right: Span): boolean =>
  right.start - left.end < 50 && JOINER.test(text.slice(left.end, right.start))

/** Joined by more than a comma, which may also end a clause: "B, C is wrong". */
export const areConjoined = (text: string, left?: Span, right?: Span): boolean =>
  left !== undefined &&
  right !== undefined &&
  areJoined(text, left, right) &&
  text.slice(left.end, right.start) !== ', '

/** "A and C are wrong" rejects both, and so does "not A or C". */
function setVerdicts(text: string, mentions: readonly Mention[]): void {
  let denying = false
  mentions.forEach((mention, index) => {
    const previous = mentions[index - 1]
    denying = WRONG_BEFORE.test(textBefore(text, mention.start)) || (denying && areConjoined(text, previous, mention))
    if (denying) mention.verdict = 'wrong'
  })
  let carried: Mention['verdict']
  let inList = false
  for (let index = mentions.length - 1; index >= 0; index--) {
    const [mention, next] = [mentions[index]!, mentions[index + 1]]
    const after = textAfter(text, mention.end)
    inList = next !== undefined && (areConjoined(text, mention, next) || (inList && areJoined(text, mention, next)))
    if (!inList) carried = WRONG_AFTER.test(after) ? 'wrong' : RIGHT_AFTER.test(after) ? 'right' : undefined
    mention.verdict ??= carried
  }
}

/** In the order of the text. A letter and its own text, as in "B. Paris", are one mention. */
export function findMentions(text: string, options: readonly string[] | undefined): Mention[] {
  const texts = textMentions(text, options ?? [])
  const all = [...texts, ...letterMentions(text, texts, options?.length ?? DEFAULT_OPTION_COUNT)]
  const mentions: Mention[] = []
  for (const mention of all.sort((a, b) => a.start - b.start)) {
    const previous = mentions.at(-1)
    const gap = previous && mention.start - previous.end < 5 ? text.slice(previous.end, mention.start) : '\n'
    // The letter decides even when the text after it is another option's.
    const isCaption = previous?.by !== 'text' && mention.by === 'text' && /^[.):、]? ?(?:- |— |\()?$/.test(gap)
    if (previous && isCaption) previous.end = mention.end
    else mentions.push(mention)
  }
  setVerdicts(text, mentions)
  return mentions
}

const ENDS_CLAUSE = /^(?:的?(?:$|[^\p{L}\d -])| [^\p{L}\d]| (?:because|since|as|or|and|but|it)\b)/iu

/** "No", "a" and 是 are also words of any sentence: "no other divisors", "它是合数". */
function isPlainWord(text: string, { start, end }: Span): boolean {
  const word = text.slice(start, end)
  if (isWord(word, textBefore(text, start), textAfter(text, end))) return true
  const isHan = /^\p{sc=Han}$/u.test(word)
  if (!isHan && !/^no$/i.test(word)) return false
  return (
    !ENDS_CLAUSE.test(textAfter(text, end)) ||
    (isHan && /\p{sc=Han}$/u.test(textBefore(text, start).replace(/答案[是为]?$/, '')))
  )
}

/** Labels are not lettered in the question, so each stands as its own letter would, and real letters mean nothing. */
export function findLabels(text: string, labels: readonly string[]): Mention[] {
  const mentions = textMentions(text, labels, 0).filter(mention => !isPlainWord(text, mention))
  setVerdicts(text, mentions)
  return mentions.map(mention => ({
    ...mention,
    by: 'letter',
    verdict: /(?:\b(?:no|nothing|never|not an?) |\bnon-|[不非])$/i.test(textBefore(text, mention.start))
      ? 'wrong'
      : mention.verdict,
  }))
}
