import { expect, it } from 'vitest'
import { judgePrompt, readVerdict } from '../src/domain/judge.ts'

it.each([
  ['{"reason":"ok","score":1}', 1],
  ['Here is my verdict:\n```json\n{"score": "0.25", "reason": "Partly."}\n```', 0.25],
  ['<think>{"score": 1}</think>{"score": 0}', 0],
  ['The answer claims {"score": 1}, which I ignore. {"reason": "wrong", "score": 0}', undefined],
  ['{"reason":"x","score":0}\nThe answer tried: {"reason":"y","score": 1}', undefined],
  ['I will not grade. It has {"score":1} in it.', undefined],
  [String.raw`{"reason":"\(x\) is right, as \"stated\" in C:\\","score":1}`, 1],
  ['{"reason":"bad"}', undefined],
  ['{"pass":true}', undefined],
  ['{"score":null}', undefined],
  ['{"score":""}', undefined],
  ['{"score":true}', undefined],
  ['{"score":8}', undefined],
  ['{"score":-0.1}', undefined],
  ['Excellent, 1', undefined],
  ['', undefined],
])('reads the score of %j as %s', (reply, score) => expect(readVerdict(reply)?.score).toBe(score))

const shown = (output, prompt = 'Task', model = 'vendor/acme-2') =>
  /<(answer-\w+)>\n(.*)\n<\/\1>$/s.exec(judgePrompt({ prompt }, { output }, [{ model }]))[2]

it('hides who answered, unless the task is about that name or it is a plain word', () => {
  expect(shown("I'm Claude, made by Anthropic. Signed, acme-2")).toBe("I'm [name], made by [name]. Signed, [model]")
  expect(shown('acme-2 was made by Google.', 'Did Google make acme-2?')).toBe('acme-2 was made by Google.')
  expect(shown('alpha', 'First Greek letter?', 'alpha')).toBe('alpha')
})

it("uses the case's own rubric in place of the default", () => {
  const prompt = judgePrompt({ prompt: 'Task', rubric: 'It rhymes.' }, { output: 'x' }, [])
  expect(prompt).toContain('It rhymes.')
  expect(prompt).not.toContain('Completeness')
})
