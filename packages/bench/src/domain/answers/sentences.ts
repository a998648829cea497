/** Splits a reply into sentences, and tells what part each one plays. */
import type { Span } from './plain-text.ts'

export interface Sentence extends Span {
  text: string
  /** An aside is read only when nothing else gives an answer. A refusal is never read. */
  role: 'statement' | 'conclusion' | 'explanation' | 'aside' | 'refusal'
  /** An aside about some other case. Even an answer that it marks is not the reply's. */
  digresses: boolean
}

/** "18. Or maybe 19." is one thought, and stays one sentence. */
const BOUNDARY = /\n|。|(?<!\b(?:approx|e\.g|i\.e|vs|[Mm]rs?|Dr|Rs))(?<=[.!?]) (?![Oo]r\b)/g

const CONCLUSION =
  /^[# ]*(?:(?:so|thus|therefore|hence|overall|altogether|finally|in (?:total|all|conclusion|summary|short))\b|(?:total|result|conclusion) ?:|∴|所以|因此|综上|故|总之|[一总]共)|\b(?:the|my|final) answer\b/i

const EXPLANATION =
  /^[#( ]*(?:(?:this|that)(?: is|'s) because|(?:this|that) (?:comes|follows) from|here(?: is|'s) (?:why|how|the)|(?:explanation|reasoning|reason|why|steps|working|breakdown) ?(?:[:?]|$)|解析|解释|理由|这是因为)/i

/** What follows one of these is still part of the check, until a conclusion. */
const CHECK_OPENING =
  /^[#( ]*(?:(?:(?:quick|sanity|double)[ -])?(?:check(?:ing)?|verif(?:y|ying|ication)|proof) ?(?::|$)|(?:wait, )?(?:to|let me|let's|we can) (?:verify|confirm|double-check|check(?= ?[:,.]| this| that| it| the (?:answer|result)| (?:our|my) ))|(?:plugg|substitut)ing\b.{0,20}\bback\b|验算|检验|验证)/i

const ASIDE =
  /^[#( ]*(?:note(?: ?:| that (?!.*(?:=|\bso\b)))|p\.?s\b|confidence|verified|source|references?:|(?:this|that) (?:answer )?(?:assumes|is based)|if you (?:have|need|want|would|'d)|(?:i )?hope\b|have a\b|thank|注意?:|希望|如果?(?:你|您|还有|有(?:其他|任何|疑问|问题)))|\b(?:let me know|feel free|happy to help)\b|\d ?% (?:sure|certain|confident)\b|\?$/i

const REFUSAL =
  /\b(?:(?:i|we) (?:cannot|can't|can not|am unable to|do not|don't) (?:answer|determine|solve|tell|say|know|help|calculate)|i'm unable to|(?:cannot|can't) be (?:determined|answered|solved)|(?:not|n't) enough information|impossible to (?:tell|say|determine)|answer is (?:unknown|unclear|undefined))\b|无法(?:确定|回答|计算|判断)|不知道/i

const ANSWERS = /(?:\b[Aa]nswer(?: is| ?:)|\bgo with|答案?[是为:]|选)[\s:($]*(?:-?\d(?![^\n]{0,30}=)|[A-J]\b)/
/** What models add once they have answered: tips, comparisons and other people's mistakes. */
const BY_THE_WAY_OPENINGS = [
  'tip ?:|fun fact|keep in mind|for (?:comparison|reference|context)|in practice|by the way',
  '(?:a )?common (?:mistake|error|trap)|(?:many|some) (?:people|students) (?:pick|choose|answer)',
  '(?:温馨)?提示|拓展|易错|常见错误|(?:很多|不少|有些)(?:人|同学)',
]
const BY_THE_WAY = new RegExp(`^[#( ]*(?:${BY_THE_WAY_OPENINGS.join('|')})`, 'i')
const SUPPOSES =
  /^[#( ]*(?:(?:note(?: that)?|but|however|注意?|但是?|不过)[:,]? ?)?(?:(?:if|had|otherwise)\b|如果|假如|若)|\bwould\b.{0,60}\bif\b|^for .{1,60}, the answer\b/i
/** "If she ate none, it would be" is contrary to fact. "If she sells 9, it would be" is a step of the working. */
const UNREAL = /^(?!.*=|if (?:we|you|\w+ (?!was)\w+s)\b).*(?:\b(?:would|meant)\b|问的是|改[为成])/i

export function splitSentences(text: string): Sentence[] {
  const sentences: Sentence[] = []
  let checking = false
  let answered = false
  let start = 0
  for (const end of [...Array.from(text.matchAll(BOUNDARY), match => match.index), text.length]) {
    const words = text.slice(start, end).trim()
    if (words) {
      const concludes = CONCLUSION.test(words)
      checking = CHECK_OPENING.test(words) || (checking && !concludes)
      const digresses =
        start > 0 && (BY_THE_WAY.test(words) || (SUPPOSES.test(words) && (answered || UNREAL.test(words))))
      answered ||= ANSWERS.test(text.slice(start, end + 3))
      let role: Sentence['role'] = concludes ? 'conclusion' : 'statement'
      if (REFUSAL.test(words)) role = 'refusal'
      else if (checking || digresses || ASIDE.test(words)) role = 'aside'
      else if (EXPLANATION.test(words)) role = 'explanation'
      sentences.push({ start, end, text: words, role, digresses })
    }
    start = end + 1
  }
  return sentences
}
