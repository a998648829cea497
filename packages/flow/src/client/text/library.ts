/** The text of the list of flows. */
import { plural, textHook } from '@dsh-works/kit/client'

export const useLibraryText = textHook(
  {
    yourFlows: 'Your flows',
    newFlow: 'New flow',
    untitled: 'Untitled flow',
    import: 'Import',
    search: 'Search flows',
    noMatch: 'No flow matches.',
    noFlows: 'No flows yet. Start from a template, draw your own, or ask in chat: “make me a flow that…”',
    templates: 'Templates',
    templateWords: {
      review: ['Review changed files', 'A reviewer for each file that git reports, then one summary.'],
      fix: ['Fix until the tests pass', 'Run the tests, have an agent fix what fails, and repeat.'],
      panel: ['Ask several models and merge', 'One question to three models at once, and one merged answer.'],
      triage: ['Triage with an approval', 'Sort a report, draft a reply, and wait for you to approve it.'],
    },
    tooLarge: (name: string, megabytes: number) => `${name} is larger than the limit of ${megabytes} MB.`,
    imported: (name: string, commands: number) =>
      `Imported “${name}”.${commands > 0 ? ` It has ${plural(commands, 'command')}, off until you authorise each in its node.` : ''}`,
  },
  {
    yourFlows: '我的流程',
    newFlow: '新建流程',
    untitled: '未命名流程',
    import: '导入',
    search: '搜索流程',
    noMatch: '没有匹配的流程。',
    noFlows: '还没有流程。可以从模板开始、自己绘制，或在对话中说“帮我做一个流程……”',
    templates: '模板',
    templateWords: {
      review: ['审查改动的文件', '逐个审查 git 报告的改动文件，再汇总。'],
      fix: ['修复直到测试通过', '运行测试，让智能体修复失败项，如此反复。'],
      panel: ['询问多个模型并合并', '同时向三个模型提问，合并成一个回答。'],
      triage: ['带审批的分类', '给反馈分类、起草回复，并等待你批准。'],
    },
    tooLarge: (name, megabytes) => `${name} 超过了 ${megabytes} MB 的上限。`,
    imported: (name, commands) =>
      `已导入“${name}”。${commands > 0 ? `其中有 ${commands} 条命令，需在各自节点中授权后才会执行。` : ''}`,
  },
)
