/** Checks on a model's answer, which is its reply without the thinking that some routes leave in it. */
import type { CheckResult, TextCheck } from '@dsh-works/core'
import { namesThinking, withoutThinking } from '@dsh-works/kit/json/thinking'
import { unreadable } from './kind.ts'
import { checkText } from './text.ts'

/**
 * A check that names a thinking tag is about the tag, and gets the whole reply. Undefined for a reply that is all
 * thinking, which must not pass a negated check.
 */
export function answerFor(check: object, reply: string): string | undefined {
  const answer = withoutThinking(reply)
  return answer === reply || namesThinking(JSON.stringify(check)) ? reply : answer.trimStart() || undefined
}

export function checkAnswer(
  check: TextCheck,
  { prompt }: { prompt: string },
  { output, truncated }: { output: string; truncated?: boolean },
): CheckResult {
  const answer = answerFor(check, output)
  return answer === undefined ? unreadable() : checkText(check, answer, { prompt, truncated })
}
