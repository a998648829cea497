/** Splits a reply into sentences, and tells what part each one plays. */
import type { Span } from './plain-text.ts'

export interface Sentence extends Span {
  text: string
  /** An aside is read only when nothing else gives an answer. A refusal is never read. */
  role: 'statement' | 'conclusion' | 'explanation' | 'aside' | 'refusal'
}

/** "18. Or maybe 19." is one thought, and stays one sentence. */
const BOUNDARY = /\n|。|(?<!\b(?:approx|e\.g|i\.e|vs|[Mm]rs?|Dr|Rs))(?<=[.!?]) (?![Oo]r\b)/g

const CONCLUSION =
  /^[# ]*(?:(?:so|thus|therefore|hence|overall|altogether|finally|in (?:total|all|conclusion|summary|short))\b|(?:total|result|conclusion) ?:|∴|所以|因此|综上|故|总之|[一总]共)|\b(?:the|my|final) answer\b/i

const EXPLANATION =
  /^[#( ]*(?:(?:this|that)(?: is|'s) because|(?:this|that) (?:comes|follows) from|here(?: is|'s) (?:why|how|the)|(?:explanation|reasoning|reason|why|steps|working|breakdown) ?(?:[:?]|$)|解析|解释|理由|这是因为)/i

/** What follows one of these is still part of the check, until a conclusion. */
const CHECK_OPENING =
  /^[#( ]*(?:(?:(?:quick|sanity|double)[ -])?(?:check(?:ing)?|verif(?:y|ying|ication)|proof) ?(?::|$)|(?:wait, )?(?:to|let me|let's|we can) (?:verify|confirm|double-check|check(?= ?[:,.]| this| that| it| the (?:answer|result)| (?:our|my) ))|验算|检验|验证)/i

const ASIDE =
  /^[#( ]*(?:note ?:|p\.?s\b|confidence|verified|source|references?:|(?:this|that) (?:answer )?(?:assumes|is based)|if you (?:have|need|want|would|'d)|(?:i )?hope\b|have a\b|thank|注意?:|希望|如果?(?:你|您|还有|有(?:其他|任何|疑问|问题)))|\b(?:let me know|feel free|happy to help)\b|\d ?% (?:sure|certain|confident)\b|\?$/i

const REFUSAL =
  /\b(?:(?:i|we) (?:cannot|can't|can not|am unable to|do not|don't) (?:answer|determine|solve|tell|say|know|help|calculate)|i'm unable to|(?:cannot|can't) be (?:determined|answered|solved)|(?:not|n't) enough information|impossible to (?:tell|say|determine)|answer is (?:unknown|unclear|undefined))\b|无法(?:确定|回答|计算|判断)|不知道/i

export function splitSentences(text: string): Sentence[] {
  const sentences: Sentence[] = []
  let checking = false
  let start = 0
  for (const end of [...Array.from(text.matchAll(BOUNDARY), match => match.index), text.length]) {
    const words = text.slice(start, end).trim()
    if (words) {
      const concludes = CONCLUSION.test(words)
      checking = CHECK_OPENING.test(words) || (checking && !concludes)
      let role: Sentence['role'] = concludes ? 'conclusion' : 'statement'
      if (REFUSAL.test(words)) role = 'refusal'
      else if (checking || ASIDE.test(words)) role = 'aside'
      else if (EXPLANATION.test(words)) role = 'explanation'
      sentences.push({ start, end, text: words, role })
    }
    start = end + 1
  }
  return sentences
}
