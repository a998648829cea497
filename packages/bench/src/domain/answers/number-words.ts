/** Numbers written in English words or Chinese numerals. Each reader takes the number that starts its text. */
import { add, divide, fromDecimal, integer, multiply, type Rational } from './rational.ts'

export interface Spelled {
  value: Rational
  length: number
}

const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  )
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ')
const PARTS = 'half third fourth fifth sixth seventh eighth ninth tenth'.split(' ')

export const ENGLISH_SCALES = new Map(
  Object.entries({ hundred: 1e2, thousand: 1e3, million: 1e6, billion: 1e9, trillion: 1e12 }),
)

const SCALE = [...ENGLISH_SCALES.keys()].join('|')
const DIGIT = SMALL.slice(1, 10).join('|')
const BELOW_100 = String.raw`(?:(?:${TENS.join('|')})(?:[ -](?:${DIGIT})\b)?|${SMALL.join('|')})\b`

export const ENGLISH_START = String.raw`\b(?:${BELOW_100}|a(?= (?:${SCALE}|half)\b))`

const ENGLISH = new RegExp(
  String.raw`^((?:${BELOW_100}|a)(?:[ -](?:${SCALE})\b(?:(?: and)? ${BELOW_100})?)*)` +
    String.raw`(?: point((?: (?:zero|${DIGIT})\b)+)|[ -](${PARTS.join('|')}|quarter)s?\b)?`,
  'i',
)

export function readEnglish(text: string): Spelled {
  const { 0: whole, 1: words = '', 2: decimals, 3: part } = ENGLISH.exec(text.toLowerCase())!
  let total = 0
  let group = 0
  for (const word of words.split(/[ -]/)) {
    const scale = ENGLISH_SCALES.get(word)
    if (scale === 100) group *= scale
    else if (scale) [total, group] = group ? [total + group * scale, 0] : [total * scale, 0]
    else if (TENS.includes(word)) group += (TENS.indexOf(word) + 2) * 10
    else if (word !== 'and') group += word === 'a' ? 1 : SMALL.indexOf(word)
  }
  let value = integer(total + group)
  if (decimals)
    value = add(value, fromDecimal(`.${decimals.replace(/ (\w+)/g, (_, word: string) => `${SMALL.indexOf(word)}`)}`))
  if (part) value = divide(value, integer(part === 'quarter' ? 4 : PARTS.indexOf(part) + 2))
  return { value, length: whole.length }
}

const HAN_DIGITS = '零一二三四五六七八九'
const HAN_SCALES = new Map(Object.entries({ 十: 1e1, 百: 1e2, 千: 1e3, 万: 1e4, 亿: 1e8 }))

/** In 千克 and 千米, 千 belongs to the unit. */
export const HAN_SCALE = '(?:[十万亿]|百(?!分点)|千(?![克米瓦卡焦帕]))'
export const HAN_START = '[零〇一二两三四五六七八九十]|[百千](?=分之)'

const HAN_NUMBER = String.raw`(?:[\d零〇一二两三四五六七八九]|${HAN_SCALE}|(?<=[\d零一二三四五六七八九十])[点.](?=[\d零一二三四五六七八九](?!十)))+`
const CHINESE = new RegExp(`^(${HAN_NUMBER})(?:分之(${HAN_NUMBER}))?`)

function chineseValue(text: string): Rational | undefined {
  const digits = text
    .replace(/[零一二三四五六七八九]/g, digit => String(HAN_DIGITS.indexOf(digit)))
    .replace(/[〇两点]/g, sign => '02.'['〇两点'.indexOf(sign)]!)
  // What each scale has made so far. A larger scale takes in the smaller ones before it: 三千五百万.
  const parts: { value: Rational; scale: number }[] = []
  for (const [, count = '', unit = ''] of digits.matchAll(/(?=.)([\d.]*)(.?)/g)) {
    if (!/^\d*(?:\.\d+)?$/.test(count)) return undefined
    // 一百五 is 150, whereas 一百零五 is 105.
    const scale = HAN_SCALES.get(unit) ?? (count.length === 1 ? (parts.at(-1)?.scale ?? 10) / 10 : 1)
    let value = count ? fromDecimal(count) : undefined
    while (parts.length > 0 && parts.at(-1)!.scale < scale) value = add(value ?? integer(0), parts.pop()!.value)
    parts.push({ value: multiply(value ?? integer(1), integer(scale)), scale })
  }
  return parts.map(part => part.value).reduce(add)
}

/** Also reads digits with Chinese scales, such as 1亿2000万. */
export function readChinese(text: string): Spelled | undefined {
  const { 0: whole, 1: first, 2: second } = CHINESE.exec(text) ?? []
  const value = first ? chineseValue(first) : undefined
  if (!whole || !value) return undefined
  const top = second ? chineseValue(second) : undefined
  return { value: top && value.top > 0n ? divide(top, value) : value, length: whole.length }
}
