/**
 * Reads the option that a reply chooses: the last one that it announces, else the one that it singles out. The
 * expected letter plays no part.
 */
import { CHOICE_MARKERS, findAnnouncements, followsDirectly, mayBeCut } from './markers.ts'
import { areConjoined, areJoined, findLabels, findMentions, type Mention } from './mentions.ts'
import { letterAt, optionsIn } from './options.ts'
import { indexAfter, overlapping, type Span, spanAt, textAfter, textBefore } from './plain-text.ts'
import { type Circumstances, isStressed, type Reading, readFinal, type Reply } from './reply.ts'

type Choice = Reading<string> | undefined

/** One letter is the answer; more are a hedge. */
function choiceAmong(mentions: readonly Mention[]): Choice {
  const letters = [...new Set(mentions.flatMap(({ letter }) => letter.split('')))]
  if (letters.length === 0) return undefined
  return { answer: letters.length === 1 ? letters[0] : undefined, found: letters.join(', ') }
}

/** Letters speak louder than option texts, which any explanation is likely to use. */
function strongest(mentions: readonly Mention[]): Mention[] {
  const open = mentions.filter(({ verdict }) => verdict !== 'wrong')
  const letters = open.filter(({ by }) => by === 'letter')
  return letters.length > 0 ? letters : open.filter(({ by }) => by === 'text')
}

/** A mention with those that are listed beside it: "A or B". */
function withAlternatives(text: string, mentions: readonly Mention[], mention: Mention): Mention[] {
  const isListed = (left?: Mention, right?: Mention) =>
    left && right && left.verdict === right.verdict && left.by === right.by && areJoined(text, left, right)
  let first = indexAfter(mentions, mention.start)
  let last = first
  while (isListed(mentions[first - 1], mentions[first])) first--
  while (isListed(mentions[last], mentions[last + 1])) last++
  // In "B, A is too far", the comma starts a clause.
  const [previous, final] = [mentions[last - 1], mentions[last]!]
  const goesOn = /^\)? ?\p{L}/u.test(textAfter(text, final.end))
  if (final !== mention && goesOn && !areConjoined(text, previous, final)) last--
  return mentions.slice(first, last + 1)
}

const startsLine = (text: string, { start }: Span): boolean =>
  /(?:^|\n)[# ]*(?:option |choice |选项)?[([]?$/i.test(textBefore(text, start))

function lineOf(text: string, { start, end }: Span): string {
  const lineEnd = text.indexOf('\n', end)
  return text.slice(start, lineEnd < 0 ? undefined : lineEnd)
}

const CALLED_WRONG =
  /\b(?:incorrect|wrong|false|no(?=[.,]|$)|not (?:correct|right|the answer))\b|[✗✘❌]|错误|不正确|不对/i
const CALLED_RIGHT = /\b(?:correct|right(?=[.!)]|$)|yes)\b|[✓✔✅]|正确/i

/** The lines of a reply that goes through the options, one each. Their verdicts are taken from their words. */
function reviewedOptions(text: string, mentions: readonly Mention[]): Set<Mention> {
  const heads = mentions.filter(mention => mention.by === 'letter' && startsLine(text, mention))
  if (new Set(heads.map(({ letter }) => letter)).size < 2) return new Set()
  // A letter out of order, before the list or after it, is the answer and not part of the list.
  const listed = heads.filter(({ letter }, index) =>
    index === 0
      ? letter < heads[1]!.letter
      : letter > heads[index - 1]!.letter || letter < (heads[index + 1]?.letter ?? ''),
  )
  for (const head of listed) {
    const remark = lineOf(text, head).slice(head.end - head.start)
    head.verdict ??= CALLED_WRONG.test(remark) ? 'wrong' : CALLED_RIGHT.test(remark) ? 'right' : undefined
  }
  return new Set(listed)
}

function announced(reply: Reply, mentions: readonly Mention[], reviewed: ReadonlySet<Mention>): Choice {
  const { text } = reply
  for (const announcement of findAnnouncements(reply, CHOICE_MARKERS).reverse()) {
    const inside = overlapping(mentions, announcement)
    const [first] = inside
    // "Answer:" may also head a review of all the options.
    if (first && reviewed.has(first) && first.letter === 'A' && first.verdict !== 'right') continue
    const isDirect = first && first.verdict !== 'wrong' && followsDirectly(text, announcement, first)
    if (reply.truncated && announcement.kind !== 'box' && (!isDirect || mayBeCut(reply, first))) return undefined
    const choice = choiceAmong(isDirect ? withAlternatives(text, mentions, first) : strongest(inside))
    if (choice && (isDirect || (choice.answer && announcement.kind !== 'phrase'))) return choice
    const said = text.slice(announcement.start, announcement.end)
    if (announcement.kind === 'box' || /^(?:none|neither)\b/i.test(said)) return { found: said }
  }
  return undefined
}

const standsAlone = (text: string, mention: Mention): boolean =>
  startsLine(text, mention) && /^[)\].!?。]{0,2} ?(?:\n|$)/.test(textAfter(text, mention.end))

/** "B. It lies on the Seine" opens with its answer. "B lies on the Seine" only opens with a letter. */
const opensReply = (text: string, mention: Mention): boolean =>
  standsAlone(text, mention) ||
  (mention.by === 'letter' &&
    mention.start < 10 &&
    startsLine(text, mention) &&
    !/^ (?!because|since|or\b|and\b)[a-z]/.test(textAfter(text, mention.end)))

const SETTLES_ON = /(?:\b(?:is|it's|(?:must|has to) be|leaves|leaving|with)(?: option)? |(?<!可能)[是为])\(?$/i

const IN_PASSING = /(?:\b(?:though|although|whereas|while|followed by) |其次是)$/i

function singledOut(reply: Reply, mentions: readonly Mention[], reviewed: ReadonlySet<Mention>): Choice {
  const { text, sentences } = reply
  const refusedAt = sentences.findLast(({ role }) => role === 'refusal')?.end ?? 0
  const inPlay = mentions.filter(({ start }) => start >= refusedAt)
  const free = inPlay.filter(mention => !reviewed.has(mention) && mention.verdict !== 'wrong')
  const isPassing = ({ start }: Span) =>
    spanAt(sentences, start)?.role === 'aside' || (start > free[0]!.start && IN_PASSING.test(textBefore(text, start)))
  const said = strongest(free.filter(mention => !isPassing(mention)))
  const [first, last] = [free[0], free.at(-1)]
  const opening = first && opensReply(text, first) ? withAlternatives(text, mentions, first) : []
  if (opening.length === 0 && areConjoined(text, said.at(-2), said.at(-1))) {
    const closing = choiceAmong(withAlternatives(text, mentions, said.at(-1)!))
    if (!closing?.answer && said.at(-1)!.end > text.length - 3) return closing
  }
  const conclusion = sentences.findLast(sentence => sentence.role === 'conclusion' && overlapping(said, sentence)[0])

  // From the surest sign to the faintest. The first that points to one option decides.
  const readings = [
    last && standsAlone(text, last) ? [last, ...opening] : [],
    conclusion ? overlapping(said, conclusion) : [],
    strongest(inPlay.filter(({ verdict }) => verdict === 'right')),
    opening,
    strongest(inPlay.filter(mention => isStressed(reply, mention))),
    said.slice(-1).filter(({ by, start }) => by === 'letter' && SETTLES_ON.test(textBefore(text, start))),
    strongest([...reviewed]),
    reviewed.size > 0 && said[0]?.by === 'text' ? [] : said,
  ].map(choiceAmong)
  return readings.find(choice => choice?.answer) ?? readings.findLast(Boolean)
}

export function readChoice(text: string, question: Circumstances & { options?: readonly string[] }): Reading<string> {
  const options = question.options ?? optionsIn(question.prompt ?? '')
  return readFinal(text, question, reply => {
    const mentions = findMentions(reply.text, options)
    const reviewed = reviewedOptions(reply.text, mentions)
    return announced(reply, mentions, reviewed) ?? (reply.truncated ? undefined : singledOut(reply, mentions, reviewed))
  })
}

/** "Positive. Overall, the negative remarks are minor" has answered before it explains. */
function openingLabel(text: string, mentions: readonly Mention[]): Choice {
  const [first] = mentions
  if (!first || first.verdict === 'wrong' || !opensReply(text, first)) return undefined
  if (mentions.some(mention => mention.letter !== first.letter && startsLine(text, mention))) return undefined
  const choice = choiceAmong(withAlternatives(text, mentions, first))
  return choice?.answer ? choice : undefined
}

/** As `readChoice`, for options that have names and no letters. */
export function readLabel(text: string, labels: readonly string[], circumstances: Circumstances): Reading<string> {
  const { answer, found } = readFinal(text, circumstances, reply => {
    const mentions = findLabels(reply.text, labels)
    const reviewed = reviewedOptions(reply.text, mentions)
    const marked = announced(reply, mentions, reviewed)
    if (marked || reply.truncated) return marked
    return openingLabel(reply.text, mentions) ?? singledOut(reply, mentions, reviewed)
  })
  const named = (letter: string) => labels.find((_, index) => letterAt(index) === letter) ?? letter
  return { answer: answer && named(answer), found: found?.split(', ').map(named).join(', ') }
}
