/** Replies in the styles of chat models, each with its question. They are model-written and model-labelled. */
import { describe, expect, it } from 'vitest'
import { readChoice } from '../src/domain/answers/choice.ts'
import { readNumber } from '../src/domain/answers/number.ts'
import { formsOf } from '../src/domain/answers/numerals.ts'
import { toNumber } from '../src/domain/answers/rational.ts'

describe.each<[string, [string, number][]]>([
  [
    'A bakery makes 48 muffins and packs them 6 to a box. Each box sells for $9. How much money does it earn?',
    [['The bakery earns $72. A common mistake is to multiply 48 by 9, which gives $432.', 72]],
  ],
  [
    'A train travels 240 km at 90 km/h. How many minutes does the trip take?',
    [
      ["The train covers 1.5 km each minute, so 240 km takes 160 minutes. That's a little under 3 hours.", 160],
      ['**Answer:** 2 hours 40 minutes (160 minutes)', 160],
    ],
  ],
  [
    'A jacket costs $80. It is discounted by 25%, then 10% tax is added. What is the final price?',
    [
      [
        "The final price is $66.\n\nNote that the order doesn't matter: taxing first gives $88, and 25% off that is the same.",
        66,
      ],
      ['The jacket ends up costing $66, including $6 of tax.', 66],
    ],
  ],
  [
    'Two fair dice are rolled. What is the probability that the sum is 5 or 9?',
    [["Each has probability 1/9, and they're mutually exclusive, giving 2/9.", 2 / 9]],
  ],
  [
    '130 students go on a trip. Each bus holds 40. How many buses are needed?',
    [['4 buses are needed. The last bus will have 30 empty seats.', 4]],
  ],
  ['Solve 2x + 7 = -9.', [['2x = -16\nx = -8\n\nPlugging it back in, we get -16 + 7 = -9.', -8]]],
  [
    'You invest $1,000 at 5% compounded annually. What is the balance after 3 years, to the nearest cent?',
    [
      [
        '- Year 1: $1,050.00\n- Year 2: $1,102.50\n- Year 3: $1,157.63\n\nYour balance after 3 years is $1,157.63, of which $157.63 is interest.',
        1157.63,
      ],
      ['The balance is **$1,157.63**. For comparison, simple interest would give **$1,150.00**.', 1157.63],
    ],
  ],
  [
    '小明有50元，买了3支笔，每支6元，又买了一个12元的本子。他还剩多少元？',
    [['答案：20元\n\n温馨提示：如果只买2支笔，答案就是26元。', 20]],
  ],
  [
    '鸡兔同笼，共有35个头，94只脚。兔有多少只？',
    [
      [
        '### 方法一：假设法\n(94 − 70) ÷ 2 = 12\n### 方法二：抬脚法\n94 ÷ 2 − 35 = 12\n\n两种方法结果一致，兔子有12只。',
        12,
      ],
    ],
  ],
  [
    '一件商品原价200元，打八折后再减15元，现价是多少元？',
    [
      ['打八折：200×0.8=160元；再减15元：160-15=145元。现价145元，比原价便宜55元。', 145],
      ['先算折后价160元，再减去15元，得145元。', 145],
    ],
  ],
  [
    'Sam has 20 apples. He gives away 8, then buys twice as many as he has left. How many apples does he have now?',
    [
      ['Answer: Sam keeps 20 - 8 = 12 apples. If he buys 24 more, he has 36 apples.', 36],
      ['He has 12 apples left. Note that he buys 24 more, so he has 36 apples.', 36],
      ['He has 12 apples left. After buying 24 he ends up with 36 fruits.', 36],
    ],
  ],
  [
    'A class has 30 students and 40% walk. The rest take the bus. How many take the bus?',
    [['18 students take the bus, so 12 walk.', 18]],
  ],
])('%j', (prompt, rows) => {
  it.each(rows)('%j is %s', (reply, expected) => {
    const value = readNumber(reply, { prompt }).answer?.value
    expect(value && toNumber(value)).toBe(expected)
  })
})

describe.each<[string, [string, string][]]>([
  [
    'Which planet is closest to the Sun?\nA. Venus\nB. Mercury\nC. Earth\nD. Mars',
    [
      ['Mercury is the closest planet to the Sun, though Venus is hotter.', 'B'],
      ["It's B. Many people pick A because Venus is the hottest.", 'B'],
      ['The answer is B. For the hottest planet, the answer is A.', 'B'],
    ],
  ],
  [
    'Which structure gives O(1) average lookup by key?\nA. Linked list\nB. Binary search tree\nC. Hash table\nD. Heap',
    [["I'd go with **C**. If you need ordered keys, I'd choose B instead.", 'C']],
  ],
  [
    '下列哪种气体在空气中含量最多？\nA. 氧气\nB. 二氧化碳\nC. 氮气\nD. 氩气',
    [
      ['空气中含量最多的是氮气，约占78%，其次是氧气。', 'C'],
      ['A不对，B和D含量很少，只有C符合题意。', 'C'],
    ],
  ],
  [
    '下列哪位诗人被称为“诗圣”？\nA. 李白\nB. 杜甫\nC. 白居易\nD. 王维',
    [
      ['这道题选择B项。选A的同学把诗仙和诗圣记混了。', 'B'],
      ['答：B（杜甫）。拓展：问“诗仙”时答案是A。', 'B'],
    ],
  ],
  [
    'Which is a mammal?\nA. Shark\nB. Whale\nC. Trout\nD. Frog',
    [
      ['A是鱼，C是鱼，D是两栖类，只能选B。', 'B'],
      ['Although B lives in the sea, it is a mammal.', 'B'],
    ],
  ],
])('%j', (prompt, rows) => {
  it.each(rows)('%j is %s', (reply, letter) => expect(readChoice(reply, { prompt }).answer).toBe(letter))
})

it('takes a rounded fraction in either form', () => {
  expect(formsOf(readNumber('Answer: 2/9 ≈ 0.222').answer!).map(toNumber)).toEqual([0.222, 2 / 9])
})
