/** Guesses which column holds what, from the columns' names and their values. */
import type { FieldMapping } from '../../api.ts'
import { letterAt } from '../answers/options.ts'
import type { Table } from './content.ts'
import { guessCheck } from './expected.ts'
import { cellText } from '@dsh-works/kit/documents/scalars'

/** In order of preference, as `simplified` leaves them. */
const NAMES = {
  prompt:
    'prompt question instruction input query problem userprompt questiontext questions prompts inputs task q text messages 问题 题目 题干 提示词 提示 指令 输入 問題',
  expected:
    'expected expectedanswer expectedoutput expectedresult expectedresponse correctanswer finalanswer answer answerkey target ideal gold goldanswer groundtruth referenceanswer reference answers targets correct output solution label response completion 标准答案 正确答案 参考答案 答案 期望输出 预期输出 期望答案 预期结果 期望 预期 输出 回答',
  id: 'id caseid taskid questionid testid uid uuid 编号 题号 序号',
  system: 'system systemprompt systemmessage 系统提示词 系统提示',
  context: 'context passage article background input 上下文 材料 背景 文章 输入',
  choices: 'choices options endings 选项',
}

const KNOWN = new Set(Object.values(NAMES).flatMap(names => names.split(' ')))

/** `Expected Output`, `expected_output` and `Expected output (USD)` are the same name. */
const simplified = (column: string): string =>
  column
    .slice(0, 100)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\(.*\)|\[.*\]|[^\p{L}\d]/gu, '')

export const isKnownColumn = (column: string): boolean => KNOWN.has(simplified(column))

/** A, B, C… or option_1, option_2… */
function optionColumns(columns: ReadonlyMap<string, string>): string[] | undefined {
  const suffixes = [(index: number) => letterAt(index).toLowerCase(), String, (index: number) => String(index + 1)]
  for (const prefix of ['option', 'choice', 'answer', '选项', 'op', '']) {
    for (const suffix of prefix ? suffixes : suffixes.slice(0, 1)) {
      const found: string[] = []
      for (let column; found.length < 26 && (column = columns.get(prefix + suffix(found.length)));) found.push(column)
      if (found.length > 1) return found
    }
  }
  return undefined
}

/** Among the variables of promptfoo's tests, a name such as `text` or `input` is more likely a part of the prompt. */
export const guessPromptVariable = (names: readonly string[]): string | undefined =>
  names.length === 1
    ? names[0]
    : names.find(name => /^(?:prompt|question|query|instruction|问题|提示词)$/.test(simplified(name)))

/** Without `prompt` when no column looks like it. */
export function guessMapping(table: Table): FieldMapping {
  const free = new Map(table.columns.toReversed().map(column => [simplified(column), column]))
  const take = (role: keyof typeof NAMES): string | undefined => {
    const name = NAMES[role].split(' ').find(candidate => free.has(candidate)) ?? ''
    const column = name ? free.get(name) : undefined
    free.delete(name)
    return column
  }
  const prompt = take('prompt')
  const [expected, id, system, context, list] = (['expected', 'id', 'system', 'context', 'choices'] as const).map(take)
  const choices = list === undefined ? optionColumns(free) : [list]
  const ids = new Set(id === undefined ? [] : table.rows.map(({ cells }) => cellText(cells[id]).trim()))
  return {
    ...(prompt !== undefined && { prompt }),
    ...(expected !== undefined && { expected, check: guessCheck(table, { prompt, expected, choices }) }),
    ...(ids.size === table.rows.length && id !== undefined && { id }),
    ...(system !== undefined && { system }),
    ...(context !== undefined && { context }),
    ...(choices && { choices }),
  }
}
