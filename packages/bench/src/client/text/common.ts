/** Text that more than one of Bench's views uses. */
import { count, plural, textHook } from '@dsh-works/kit/client'

export const TITLE = { en: 'Bench', zh: '评测' }

export const useText = textHook(
  {
    runs: 'Runs',
    delete: 'Delete',
    objectiveOnly: 'Objective only, unranked',
    cases: (cases: number) => plural(cases, 'case'),
    size: (cases: number, models: number, repetitions: number) =>
      `${plural(cases, 'case')} × ${plural(models, 'model')} × ${plural(repetitions, 'repetition')}`,
  },
  {
    runs: '运行记录',
    delete: '删除',
    objectiveOnly: '仅客观分，不排名',
    cases: cases => `${count(cases)} 个用例`,
    size: (cases, models, repetitions) => `${count(cases)} 个用例 × ${models} 个模型 × 重复 ${repetitions} 次`,
  },
)
