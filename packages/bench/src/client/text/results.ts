/** The text of the case grid and of single results. */
import type { Usage } from '@dsh-works/core'
import { count, textHook } from '@dsh-works/kit/client'

const en = {
  cases: 'Cases',
  case: 'Case',
  filter: 'Filter cases',
  filters: { all: 'All', failures: 'Failures', errors: 'Errors', disagreements: 'Disagreements' },
  search: 'Search cases',
  noMatch: 'No case matches this search',
  nothing: { all: 'No cases', failures: 'No failures', errors: 'No errors', disagreements: 'No disagreements' },
  marks: {
    pass: 'Pass',
    fail: 'Fail',
    unreadable: 'Unreadable',
    error: 'Error',
    skipped: 'Skipped',
    pending: 'Not run yet',
  },
  markHints: { unreadable: ' (no answer found; counts against the model)', error: ' (not scored)' } as Record<
    string,
    string
  >,
  repetition: 'Repetition',
  answer: 'Answer',
  noAnswer: 'The model gave an empty answer.',
  checks: 'Checks',
  expected: 'Expected',
  found: 'Found',
  weight: (weight: number) => `Weight ${weight}`,
  judge: 'Judge',
  toolCalls: 'Tool calls',
  arguments: 'Arguments',
  toolResult: 'Result',
  usage: ({ input, output, cacheRead, cacheWrite }: Usage) =>
    `Tokens: ${count(input + cacheWrite)} in, ${count(output)} out, ${count(cacheRead)} from cache`,
  errorSources: {
    provider: 'Provider error',
    checker: 'Checker error',
    judge: 'Judge error',
    interrupted: 'Interrupted',
  },
  skipped: {
    'commands-not-authorised': 'This case runs a command, which the run did not allow.',
    'nothing-to-check': 'This case has no checks, and the run has no judge.',
    'needs-judge': 'This case has a rubric check, and the run has no independent judge.',
    'unsupported-check': 'One of this case’s checks could not be imported. Replace or remove it in the suite’s editor.',
  },
  stoppedBy: {
    tokens: 'The token limit cut this answer short.',
    steps: 'The session reached its limit of steps.',
    time: 'The time limit cut this attempt short.',
  },
  effortDropped: 'The provider refused the reasoning effort, so this answer was made without it.',
}

export const useResultText = textHook(en, {
  cases: '用例',
  case: '用例',
  filter: '筛选用例',
  filters: { all: '全部', failures: '未通过', errors: '出错', disagreements: '有分歧' },
  search: '搜索用例',
  noMatch: '没有匹配的用例',
  nothing: {
    all: '没有用例',
    failures: '没有未通过的用例',
    errors: '没有出错的用例',
    disagreements: '没有存在分歧的用例',
  },
  marks: {
    pass: '通过',
    fail: '未通过',
    unreadable: '无法识别',
    error: '出错',
    skipped: '已跳过',
    pending: '尚未运行',
  },
  markHints: { unreadable: '（未找到答案，按未通过计）', error: '（不计分）' },
  repetition: '重复轮次',
  answer: '回答',
  noAnswer: '模型的回答为空。',
  checks: '检查项',
  expected: '期望',
  found: '实际',
  weight: weight => `权重 ${weight}`,
  judge: '裁判',
  toolCalls: '工具调用',
  arguments: '参数',
  toolResult: '结果',
  usage: ({ input, output, cacheRead, cacheWrite }) =>
    `Token：输入 ${count(input + cacheWrite)}，输出 ${count(output)}，缓存读取 ${count(cacheRead)}`,
  errorSources: { provider: '提供方错误', checker: '检查器错误', judge: '裁判错误', interrupted: '已中断' },
  skipped: {
    'commands-not-authorised': '该用例需要执行命令，而本次运行未允许。',
    'nothing-to-check': '该用例没有检查项，本次运行也没有裁判。',
    'needs-judge': '该用例含有评分标准检查，而本次运行没有独立的裁判。',
    'unsupported-check': '该用例有一个检查项未能导入。请在测试集编辑器中替换或移除它。',
  },
  stoppedBy: {
    tokens: '回答因达到 token 上限而被截断。',
    steps: '会话达到了步数上限。',
    time: '本次尝试因超时而被截断。',
  },
  effortDropped: '提供方拒绝了推理强度设置，该回答是在不带此设置的情况下生成的。',
})
