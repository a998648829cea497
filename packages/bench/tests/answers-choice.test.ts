import { describe, expect, it } from 'vitest'
import { readChoice } from '../src/domain/answers/choice.ts'

function table(
  title: string,
  options: string[] | undefined,
  rows: [reply: string, letter: string | undefined][],
): void {
  describe(title, () => {
    it.each(rows)('%j is %s', (reply, letter) => expect(readChoice(reply, { options }).answer).toBe(letter))
  })
}

table('letters', undefined, [
  ['B', 'B'],
  ['b', 'B'],
  ['B.', 'B'],
  ['(b)', 'B'],
  ['b) Paris', 'B'],
  ['[B]', 'B'],
  ['Ｂ', 'B'],
  ['A', 'A'],
  ['I', 'I'],
  ['**B.** Paris', 'B'],
  ['Option B', 'B'],
  ['Answer: B', 'B'],
  ['answer: b', 'B'],
  ['The answer is a.', 'A'],
  ['The correct option is (C).', 'C'],
  [String.raw`\boxed{\text{B}}`, 'B'],
  ['{"answer": "B", "why": "A is too small"}', 'B'],
  ['选B', 'B'],
  ['A项错误，故选C。', 'C'],
  ['答案：（B）', 'B'],
  ['不选A，选B', 'B'],
  ['<think>A? The answer is A.</think>B', 'B'],
])

table('letters that are words', undefined, [
  ['A good guess would be C.', 'C'],
  ['I think it is B.', 'B'],
  ["I'd go with D.", 'D'],
  ['The answer is a city, namely B.', 'B'],
  ['Answer: A city on the Seine, B.', 'B'],
  ['The answer is A because B is too small.', 'A'],
  ['A is correct.', 'A'],
  ['It has to be A given the map.', 'A'],
  ['B, since vitamin C is unrelated.', 'B'],
  ['It is written in C++, so B.', 'B'],
  ['At 20 °C in the U.S.A. it is D.', 'D'],
  ['A cat is an animal.', undefined],
  ['I am not sure.', undefined],
])

table('several letters', undefined, [
  ['not A, but C', 'C'],
  ['C, not A', 'C'],
  ['The answer is not A. It is C.', 'C'],
  ['Neither A nor B; C.', 'C'],
  ['A, B and D are wrong, leaving C.', 'C'],
  ['Answer: B, C is wrong', 'B'],
  ['Answer: A\nFinal answer: C', 'C'],
  ["The answer is A. Wait, no, it's C.", 'C'],
  ['B\n\nA is smaller, and so is C.', 'B'],
  ['B. Unlike C, it lies on the Seine. D lies further south.', 'B'],
  ['A lies south. C lies north. Therefore B.', 'B'],
  ['Compared with A and C, **B** is larger.', 'B'],
  ['A. too small\nB. fits\nC. too large\n\nThe answer is B.', 'B'],
  ['A. too small\nB. fits\nC. too large\n\nB', 'B'],
  ['B\n\nA. too small\nB. fits\nC. too large', 'B'],
  ['A) Lyon: incorrect\nB) Paris: correct\nC) Nice: incorrect', 'B'],
  ['Answer:\nA) Lyon ❌\nB) Paris ✅\nC) Nice ❌', 'B'],
  ['A is correct. B is correct. C is false. So the answer is C.', 'C'],
  ['The answer is B. Let me know if you want more on A or C.', 'B'],
  ['A. Lyon\nB. Paris\nC. Nice', undefined],
  ['A\nB', undefined],
  ['I think B. It is larger than C.', 'B'],
  ['B is the capital. C lies on the coast.', undefined],
  ['It is **A** or B.', undefined],
  ['A or B', undefined],
  ['A, B', undefined],
  ['Answer: A and C', undefined],
  ['Answer: (A) or (C)', undefined],
  ['答案：AC', undefined],
  ['Both A and B are correct.', undefined],
  ['It could be A. It could be B.', undefined],
  ['It is not A.', undefined],
  ['', undefined],
])

table(
  'option texts',
  ['York', 'New York', 'A coruña', 'Paris.'],
  [
    ['Paris', 'D'],
    ['It is paris, of course.', 'D'],
    ['New York', 'B'],
    ['A Coruña', 'C'],
    ['Answer: A York', 'A'],
    ['Not York, but Paris.', 'D'],
    ['York is small. The answer is Paris.', 'D'],
    ['B. New York, which is larger than Paris', 'B'],
    ['B. Paris', 'B'],
    ['Answer: E', 'E'],
    ['York or Paris', undefined],
    ['Yorkshire', undefined],
    ['B is tempting. The answer is none of these.', undefined],
  ],
)

table(
  'numeric options',
  ['2', '-2', '12', '2.5'],
  [
    ['12', 'C'],
    ['-2', 'B'],
    ['It is 2.5.', 'D'],
    ['2 × 6 = 12, so the answer is 12.', 'C'],
    ['120', undefined],
  ],
)

table('options that differ only in case', ['Tt', 'tt', 'TT'], [['It must be tt.', 'B']])

table('asides', undefined, [
  ['Answer: B\n\nNote: if the question meant hottest, the answer would be A.', 'B'],
  ['B\n\nIf the question meant hottest, the answer would be A.', 'B'],
  ['答案是B。很多人会误选A。', 'B'],
  ['B。易错选A。', 'B'],
  ['正确答案是B，A选项金星是第二近的。', 'B'],
  ['The answer is A, B or C here.', undefined],
])

it.each([
  ['A is too far. B is closer, and', undefined],
  ['The answer is B', undefined],
  ['Answer: B\nA is too', 'B'],
])('reads %j, cut off, as %s', (reply, letter) => expect(readChoice(reply, { truncated: true }).answer).toBe(letter))

it('takes the options from the prompt when the check has none', () => {
  expect(readChoice('Paris', { prompt: 'Which is the capital?\nA) Lyon\nB) Paris' }).answer).toBe('B')
})

it.each(['A ', 'A, ', 'A.\n', 'York ', 'Answer: '])('gets past a long run of %j', run => {
  expect(readChoice(`${run.repeat(300_000 / run.length)}\nAnswer: B`, { options: ['York', 'Rome'] }).answer).toBe('B')
})
