import type { Check } from '@dsh-works/core'
import { describe, expect, it } from 'vitest'
import { tryCase } from '../src/domain/editing.ts'
import { importFile } from '../src/domain/import/index.ts'
import { runChecks } from '../src/host/checker.ts'

async function statusOf(check: Check, output: string, truncated = false) {
  const [result] = await runChecks({ id: '1', prompt: 'Well?', checks: [check] }, { output, truncated, latencyMs: 1 })
  return result!.status
}

it('counts only a marked answer in a reply that was cut off', async () => {
  const check: Check = { type: 'any', checks: [{ type: 'number', value: 42 }] }
  const working = 'First 40 + 2 = 42 eggs. Next we need to'
  expect(await statusOf(check, working)).toBe('pass')
  expect(await statusOf(check, working, true)).toBe('unreadable')
  expect(await statusOf(check, 'Answer: 42\nTo see why, we', true)).toBe('pass')
})

it.each<[Check, string, string]>([
  [{ type: 'contains', value: 'Paris' }, '<think>Paris? No.</think>Lyon', 'fail'],
  [{ type: 'regex', value: 'Paris' }, 'Paris? No.</think>Lyon', 'fail'],
  [{ type: 'equals', value: 'Lyon', exact: true }, '<think>Paris? No.</think>\n\nLyon', 'pass'],
  [{ type: 'equals', value: 'Lyon', exact: true }, '\nLyon', 'fail'],
  [{ type: 'contains', value: 'Paris', negate: true }, '<think>Let me see', 'unreadable'],
  [{ type: 'contains', value: '<think>', negate: true }, '<think>Hm.</think>Lyon', 'fail'],
  [{ type: 'regex', value: '<\\/reasoning>' }, '<reasoning>Hm.</reasoning>Lyon', 'pass'],
])('keeps thinking from %j in %j, in a run and in the editor', async (check, reply, status) => {
  expect(await statusOf(check, reply)).toBe(status)
  expect(tryCase({ id: '1', prompt: 'Well?', checks: [check] }, reply).checks).toMatchObject([{ status }])
})

describe('a column of labels', () => {
  const checksOf = (answers: string) =>
    importFile({
      filename: 'a.csv',
      text: ['question,answer', ...answers.split(' ').map(answer => `Well?,${answer}`)].join('\n'),
    }).suite.cases.map(({ checks }) => checks[0]!)

  it.each([
    ['Yes No', 'Yes, it is prime: it has no other divisors', 'pass fail'],
    ['Yes No', 'No, it is not. A factor is 3.', 'fail pass'],
    ['Yes No', 'No it is not', 'fail pass'],
    ['Yes No', 'It has no other divisors, so yes.', 'pass fail'],
    ['Yes No', 'One might say yes, but the answer is no.', 'fail pass'],
    ['Yes No', 'Yes. Wait, no, 91 = 7 × 13. Answer: **No**', 'fail pass'],
    ['Yes No', 'No other number divides it.', 'unreadable unreadable'],
    ['Yes No', 'Yes and no.', 'unreadable unreadable'],
    ['Yes No', 'I cannot say yes or no.', 'unreadable unreadable'],
    ['No', 'Yes, there is no doubt.', 'fail'],
    ['No Paris', 'Yes, there is no doubt: Paris.', 'fail pass'],
    ['TRUE FALSE', 'False. It would be true for even numbers.', 'fail pass'],
    ['TRUE FALSE', 'That is not true.', 'unreadable unreadable'],
    ['TRUE FALSE', '{"answer": true}', 'pass fail'],
    ['positive negative', 'Positive. Overall, the negative remarks are minor.', 'pass fail'],
    ['positive negative', 'The review is negative rather than positive.', 'fail pass'],
    ['bug idea bug idea', 'This is not a bug; it is an idea.', 'fail pass fail pass'],
    ['A O A O', 'It is type A, which is a common one.', 'pass fail pass fail'],
    ['A O A O', 'It is a rare one: O.', 'fail pass fail pass'],
    ['是 否', '是的，它是质数。', 'pass fail'],
    ['是 否', '否，它是合数。', 'fail pass'],
    ['是 否', '答案是否。', 'fail pass'],
    ['是 否', '不是，它是合数。', 'unreadable unreadable'],
  ])('%s: %j', async (answers, reply, statuses) => {
    expect((await Promise.all(checksOf(answers).map(check => statusOf(check, reply)))).join(' ')).toBe(statuses)
  })

  it('is not seen in answers that differ from row to row', () => {
    expect(checksOf('Paris Rome Oslo').map(({ type }) => type)).toEqual(['contains', 'contains', 'contains'])
  })
})
