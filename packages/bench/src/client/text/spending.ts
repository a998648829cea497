/** The text of estimates and spending caps. */
import { textHook } from '@dsh-works/kit/client'

const en = {
  estimate: 'Estimate',
  estimateHint:
    'Retries are not counted, and a session or a flow makes calls of its own. Only the spending cap is a limit.',
  columns: ['Calls', 'Sessions', 'Input tokens', 'Output tokens', 'Cost'],
  model: 'Model',
  judge: (label: string) => `Judge: ${label}`,
  inAll: 'In all',
  bases: {
    'same-cases': 'From earlier runs of these cases',
    'other-cases': 'From earlier runs of other cases',
    guess: 'A guess: no earlier run to go by',
  },
  cap: 'Spending cap',
  capIn: (currency: string) => `Spending cap (${currency})`,
  capHint: 'For the models and the judge together. Attempts under way still finish.',
  noCap: 'None',
  capProblems: {
    'bad-amount': 'An amount above 0.',
    'no-price': 'Every model and the judge need a price.',
    currencies: 'The prices must all be in one currency.',
  },
  spent: (spent: string, cap: string) => `Spent ${spent} of ${cap}`,
  goOnTitle: 'Go on with another cap',
  goOnDetail: (spent: string) =>
    `The run has spent ${spent}, which counts toward the new cap. Leave it empty to go on without one.`,
}

export const useSpendingText = textHook(en, {
  estimate: '用量预估',
  estimateHint: '不含重试；会话和工作流还会自行发起调用。只有费用上限才是限制。',
  columns: ['调用', '会话', '输入 token', '输出 token', '费用'],
  model: '模型',
  judge: label => `裁判：${label}`,
  inAll: '合计',
  bases: {
    'same-cases': '依据这些用例以往的运行',
    'other-cases': '依据其他用例以往的运行',
    guess: '粗略猜测：没有可参考的运行',
  },
  cap: '费用上限',
  capIn: currency => `费用上限（${currency}）`,
  capHint: '模型与裁判合计。进行中的尝试仍会完成。',
  noCap: '不限',
  capProblems: {
    'bad-amount': '请输入大于 0 的金额。',
    'no-price': '每个模型和裁判都需要填写单价。',
    currencies: '所有单价必须使用同一币种。',
  },
  spent: (spent, cap) => `已花费 ${spent}，上限 ${cap}`,
  goOnTitle: '调整上限后继续',
  goOnDetail: spent => `本次运行已花费 ${spent}，这部分会计入新的上限。留空表示不设上限。`,
})
