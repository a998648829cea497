import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { readNumber } from '../src/domain/answers/number.ts'
import { toNumber } from '../src/domain/answers/rational.ts'

function read(reply: string, prompt?: string, truncated = false): number | undefined {
  const value = readNumber(reply, { prompt, truncated }).answer?.value
  return value && toNumber(value)
}

function table(title: string, rows: [reply: string, expected: number | undefined][], prompt?: string): void {
  describe(title, () => {
    it.each(rows)('%j is %s', (reply, expected) => expect(read(reply, prompt)).toBe(expected))
  })
}

const raw = String.raw

table('notations', [
  ['18', 18],
  ['18.', 18],
  ['ANSWER: 711', 711],
  ['.5', 0.5],
  ['007', 7],
  ['$1,234.50', 1234.5],
  ['1 234 567', 1234567],
  ['1\u202F234,5', 1234.5],
  ["1'234", 1234],
  ['1.234,5 €', 1234.5],
  ['1.234.567', 1234567],
  ['1.234', 1.234],
  ['3,5', 3.5],
  ['0,125', 0.125],
  ['₹1,00,000', 100000],
  ['USD18', 18],
  ['１，２３４．５', 1234.5],
  ['−5', -5],
  ['-$5', -5],
  ['$-5', -5],
  ['It is minus five degrees.', -5],
  ['答案是-5', -5],
  ['- 18', 18],
  ['The total—18', 18],
  ['12 m^2', 12],
  ['12 cm²', 12],
  ['12 cm2', 12],
  ['9.8 m s⁻²', 9.8],
  ['18 molecules of H2O', 18],
  ['18 km/h', 18],
  ['90°', 90],
  ['3/4', 0.75],
  ['-3/4', -0.75],
  ['2 1/2 cups', 2.5],
  ['-2½', -2.5],
  ['1e3', 1000],
  ['2.5E-3', 0.0025],
  ['1.2×10^3', 1200],
  ['1.2 x 10⁻³', 0.0012],
  ['2^10', 1024],
  ['1.5 million', 1500000],
  ['$2.5M', 2500000],
  ['300K', 300],
  ['70k', 70000],
  ['He came 3rd.', 3],
  ['1/0', undefined],
  ['3:30', undefined],
  ['1.2.3', undefined],
])

table('words', [
  ['Eighteen', 18],
  ['The answer is forty-two.', 42],
  ['one hundred and five', 105],
  ['two million three hundred thousand', 2300000],
  ['a thousand', 1000],
  ['three point one four', 3.14],
  ['two thirds', 2 / 3],
  ['two and a half hours', 2.5],
  ['The answer is one.', 1],
  ['Only one is left, so she has one apple.', 1],
  ['That is a hard one.', undefined],
  ['No one knows.', undefined],
  ['She makes $18. There are two ways to see it.', 18],
  ['3万', 30000],
  ['1.5 亿', 150000000],
  ['1亿2000万', 120000000],
  ['3万5千元', 35000],
  ['5千克', 5],
  ['答案是十八。', 18],
  ['一百零五', 105],
  ['一百五', 150],
  ['三千五百万', 35000000],
  ['两千零二十四', 2024],
  ['二〇二四年', 2024],
  ['负三点五', -3.5],
  ['四分之三', 0.75],
  ['百分之五十', 50],
  ['她一共有三个苹果。', 3],
  ['这是一个十分难的问题。', undefined],
  ['三角形的面积是12，四舍五入即可。', 12],
])

table('Markdown, LaTeX and JSON', [
  ['**18**', 18],
  ['*18*', 18],
  ['__18__', 18],
  ['`18`', 18],
  ['**Answer:** 18', 18],
  ['### Final Answer\n\n18\n\nIt took 3 steps.', 18],
  [raw`\boxed{18}`, 18],
  [raw`$\boxed{\$1{,}234}$`, 1234],
  [raw`\[ \boxed{1\,234 \text{ cm}^2} \]`, 1234],
  [raw`\boxed{10,\!000}`, 10000],
  [raw`\boxed{\dfrac{3}{4}}`, 0.75],
  [raw`\boxed{-\frac12}`, -0.5],
  [raw`\boxed{2\frac{1}{2}}`, 2.5],
  [raw`\boxed{1.2 \times 10^{-3}}`, 0.0012],
  [raw`\boxed{45^\circ}`, 45],
  [raw`\boxed{x = 5}`, 5],
  [raw`9 \times 2 = \boxed{18} \text{ for 1 day}`, 18],
  [raw`\frac{16 - 7}{3} = 3`, 3],
  [raw`$x_1 = 7$`, 7],
  [raw`I will use \boxed{}. She makes 18.`, 18],
  [raw`\boxed{2\sqrt{3}}`, undefined],
  [raw`\boxed{\frac{\sqrt{3}}{2}}`, undefined],
  [raw`r = 3, so \boxed{9\pi}`, undefined],
  [raw`3 - 3 = 0, so \boxed{\text{no solution}}`, undefined],
  ['<answer>18</answer> from 9 eggs', 18],
  ['{"answer": 18, "confidence": 0.9}', 18],
  ['```json\n{"answer": "$18", "why": "at first the answer is 16"}\n```', 18],
  ['{"steps": [16, 9], "result": {"value": 18, "days": 1}}', 18],
  ['{"answer": null, "tries": 3}', undefined],
  ['1. She has 9 eggs.\n2. She makes $18.\n3. Done.', 18],
  ['She makes $18.\nStep 4: done', 18],
  ['#### 1. Eggs\n16 - 7 = 9\n#### 2. Money\n9 × 2 = 18', 18],
  ['It is 18 [1], see https://example.com/42', 18],
])

table('markers and corrections', [
  ['<think>The answer is 16.</think>18', 18],
  ['The answer is 16.</think>She makes $18.', 18],
  ['<think>So far 18', undefined],
  ['9 * 2 = <<9*2=18>>18\n#### 18', 18],
  ['#### 18\nThat took 3 steps.', 18],
  ['Answer: 16\nAnswer: 18', 18],
  ['The answer is 18 (9 × 2)', 18],
  ['The answer is 18 because 16 - 7 = 9.', 18],
  ['The answer to question 3 is 18, from 9 eggs.', 18],
  ['Answer: 18 - 9 eggs at $2 each', 18],
  ['Answer: 9 eggs × $2 = $18', 18],
  ['Answer: 18 = 9 × 2', 18],
  ['Answer: With 9 eggs left, she makes $18.', 18],
  ['Answer: 16 - 3 - 4 = 9 eggs are left. 9 × 2 = 18 dollars.', 18],
  ['Answer: She has 9 eggs left. So she makes $18.', 18],
  ['答案是18，因为有9个鸡蛋。', 18],
  ['答：她每天卖9个鸡蛋，赚18元。', 18],
  ['The answer is 18. A common wrong answer is 16.', 18],
  ['The answer is 18. If the answer is 16, you forgot one.', 18],
  ['The answer is not 16, it is 18.', 18],
  ['It is 18, not 16.', 18],
  ["The answer is 16. Wait, no, it's 18.", 18],
  ["The answer is 16. Actually, it's 18.", 18],
  ['Answer: 16\n\nI made a mistake: 9 × 2 = 18.', 18],
  ['答案是16。不对，应该是18。', 18],
  ['The answer is 18. Wait, let me double-check: 18 / 2 = 9. Yes.', 18],
  ['The answer is 18. Oops, I forgot the unit.', 18],
  ['Answer: 18\nConfidence: 95%', 18],
])

table('prose', [
  ['3 + 4 = 7', 7],
  ['10-3=7', 7],
  ['10 -3 = 7', 7],
  ['3 - 10 = -7', -7],
  ['(16 - 7) × 2 = 18', 18],
  ['9x2=18', 18],
  ['9 times 2 is 18', 18],
  ['She makes $18 a day from 9 eggs', 18],
  ['She makes $18 by selling 9 eggs at $2 each.', 18],
  ['She sells 9 eggs and makes $18.', 18],
  ['She is left with 9 eggs after eating 3.', 9],
  ['18 out of 20', 18],
  ['It costs $36, so each costs 36/2 = $18 apiece.', 18],
  ['55 / 3 = 18.33, which rounds down to 18.', 18],
  ['She has 16 and 2 more, or 16 + 2 = 18.', 18],
  ['2 1/2 = 2.5', 2.5],
  ['She has 16 - 7 = 9 eggs and makes $18.', 18],
  ['The price is $2 and she earns 9 × 2 = 18.', 18],
  ['It is 18, which is 2 more than 16.', 18],
  ['18 is the answer. I tried 3 ways.', 18],
  ['**18** dollars per day\n\nShe sells **9** eggs.', 18],
  ['She makes **$18**.\n- Eggs laid: **16**\n- Eggs sold: 16 - 7 = **9**', 18],
  ['It rose from 16 to 18.', 18],
  ['It was signed on March 3, 1918.', 1918],
  ['18\n\nShe has 16 - 7 = 9 eggs.', 18],
  ['18. She sells 9 eggs.', 18],
  ['She makes **$18** a day. She has 9 eggs to sell.', 18],
  ["She makes $18 a day. Here's why:\nShe has 9 eggs to sell.", 18],
  ['She makes $18. This is because she sells 9 eggs.', 18],
  ['She has **9** eggs. 9 × 2 = 18.', 18],
  ['She has **9** eggs. So she makes $18.', 18],
  ['**Day 1:** 9 eggs.\nShe makes $18.', 18],
  ['She makes $18.\n(9 × 2)', 18],
  ['She makes $18. Let me know if you have 2 more questions!', 18],
  ['She makes $18. I am 100% sure.', 18],
  ['She makes $18.\n\nCheck:\n18 / 2 = 9\n9 + 7 = 16', 18],
  ['She has 9 eggs, so she makes $18.\n18 / 2 = 9 ✓', 18],
  ['16 - 7 = 9\n9 × 2 = 18 ✓', 18],
  ['她赚18元。验算：18÷2=9。', 18],
  ['90 minutes, or 1.5 hours', 90],
  ['The answer is 1/2 or 0.5.', 0.5],
  ['The answer is 1/3, or about 0.33.', 1 / 3],
])

table('no single answer', [
  ['', undefined],
  ['I do not know.', undefined],
  ['18 or 19', undefined],
  ['The answer is either $18 or $19.', undefined],
  ['The answer is 18 (or maybe 19).', undefined],
  ['The answer is 18. Or maybe 19.', undefined],
  [raw`\boxed{18} or \boxed{19}`, undefined],
  ['Answer: 18, 19', undefined],
  ['17 18 19', undefined],
  ['Between 18 and 20 eggs.', undefined],
  ['About 18-20.', undefined],
  ['18 to 20', undefined],
  ['答案是18或19', undefined],
  ['The answer is 9 × 2.', undefined],
  ['The answer is not 18.', undefined],
  ['16 - 3 = 13. The rest cannot be determined.', undefined],
  ['Did you mean 16 eggs or more?', undefined],
])

table(
  'with the prompt',
  [
    ['She makes $18. That uses all 16 eggs.', 18],
    ['She makes $18. Each egg sells for $2.', 18],
    ['She sells 9 eggs for $18.', 18],
    ['She makes $18 a day. She has 16 - 3 - 4 = 9 eggs left and sells each for $2.', 18],
    ['Answer: 16 eggs are laid every single day. She sells 9. She makes $18.', 18],
    ['She earns $18.\n9 + 3 + 4 = 16, which matches.', 18],
    ['She sells only 1 egg. So she makes $2.', 2],
    ['16 - 15 = 1 egg.\n1 × 2 = 2', 2],
    ['The answer is 16. She sells 8 eggs.', 16],
  ],
  'Hens lay 16 eggs a day. Ada eats 3 and bakes with 4. She sells the rest for $2 each. How much does she make a day?',
)

table('asides and second ways to say it', [
  ['Answer: 18\n\nNote: if she ate none, the answer would be 32.', 18],
  ['She makes $18. If she ate none, the answer would be 32.', 18],
  ['The answer is 18. The answer would be 32 if she ate none.', 18],
  ['答案是18。如果她不吃，答案是32。', 18],
  ['She has 9 left. If she sells them, she would make $18.', 18],
  ['If she sold 9, the answer would be 18.', 18],
  ['16-7=9, so 18.', 18],
  ['It takes 160 minutes, or 2 hours and 40 minutes.', 160],
  ['It takes 2 hours and 40 minutes, or 160 minutes.', 160],
  ['It takes 2 hours and 40 minutes.', undefined],
  ['She makes $18 per day, which is $540 a month.', 18],
  ['需要5个盒子，还剩2个。', 5],
  ['需要两个半小时。', 2.5],
  ['有两个半圆。', 2],
])

it.each([
  ['How much does she make a month?', 'She makes $18 per day, which is $540 a month.', 540],
  ['How much does she make daily?', 'She makes $18 per day, which is $540 a month.', 18],
  ['How many hours does it take?', 'The answer is 90 minutes, or 1.5 hours.', 1.5],
  ['需要几个盒子？', '需要5个盒子，还剩2个。', 5],
  ['还剩几个？', '需要5个盒子，还剩2个。', 2],
])('asked %j, reads %j as %s', (prompt, reply, expected) => expect(read(reply, prompt)).toBe(expected))

it.each([
  ['First 40 + 2 = 42 eggs. Next we need to', undefined],
  ['Answer: First 40 + 2 = 42 eggs. Next we need to', undefined],
  ['The answer is 4', undefined],
  ['The answer is 42. Wait, no, I should first', undefined],
  ['The answer is 42. To see', 42],
  ['The answer is 42 because there are 40 and', 42],
  [raw`\boxed{42}`, 42],
  [raw`\boxed{42`, undefined],
  ['{"answer": 42}\nFirst we', 42],
])('reads %j, cut off, as %s', (reply, expected) => expect(read(reply, '', true)).toBe(expected))

it('takes a given number for the answer when its sentence answers the question', () => {
  const prompt = 'A coat needs 4 buttons on each of its 2 sides. Half are lost. How many buttons remain on the coat?'
  expect(read('There were 8. Now 4 buttons remain on the coat.', prompt)).toBe(4)
})

it('reads any amount back from any phrasing', async () => {
  const phrasings = ['The answer is @.', raw`\boxed{@}`, '#### @', '**@**', '答案：@', 'She has 9, so it is @ in all.']
  const locales = ['en-US', 'en-IN', 'fr-FR', 'de-CH', 'de-DE']
  await fc.assert(
    fc.property(fc.integer(), fc.constantFrom(...phrasings), fc.constantFrom(...locales), (cents, phrasing, locale) => {
      const written = (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 })
      expect(read(phrasing.replace('@', written))).toBe(cents / 100)
    }),
    { seed: 1, numRuns: 500 },
  )
})

it.each(['1', ' ', '1,', '{', '**a', raw`\boxed{`, 'answer is ', '一', '(', '1 + '])(
  'gets past a long run of %j',
  run => {
    expect(read(`${run.repeat(300_000 / run.length)}\nThe answer is 18.`)).toBe(18)
  },
)
