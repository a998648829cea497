/** The text of suites, their cases and their import. */
import { count, plural, textHook } from '@dsh-works/kit/client'

interface SuiteWords {
  name: string
  description?: string
}

const en = {
  /** The host gives the built-in suites' words in English. */
  builtIn: {} as Record<string, SuiteWords>,
  suite: 'Suite',
  imported: 'Imported',
  withTools: (cases: number) => `${count(cases)} with tools`,
  runsCommands: 'Runs commands',
  viewCases: 'View cases',
  deleteTitle: 'Delete this suite?',
  deleteDetail: (name: string) => `“${name}” will be deleted. Past runs keep their own copy of its cases.`,
  prompt: 'Prompt',
  system: 'System prompt',
  rubric: 'Rubric',
  reference: 'Reference answer, for the judge',
  workspaceFiles: 'Workspace files',
  checkerFiles: 'Checker files',
  checks: 'Checks',
  judgeOnly: 'None; only a judge can score it',
  safety: 'Safety',
  session: 'Session',
  importFile: 'Import a file',
  importHint: 'or drop it here: CSV, TSV, JSONL, JSON or YAML',
  tooLarge: (filename: string, megabytes: number) => `${filename} is larger than the limit of ${megabytes} MB.`,
  importTitle: (filename: string) => `Import ${filename}`,
  import: 'Import',
  importedCases: (name: string, cases: number) => `Imported “${name}” with ${plural(cases, 'case')}.`,
  previewOf: (shown: number, cases: number) => `Preview: ${shown} of ${plural(cases, 'case')}`,
  name: 'Suite name',
  none: 'None',
  automatic: 'Automatic',
  fields: {
    prompt: 'Prompt',
    expected: 'Expected answer',
    check: 'Compare as',
    id: 'Id',
    system: 'System prompt',
    context: 'Context',
    choices: 'Multiple-choice options',
  },
  checkKinds: {
    number: 'Number',
    choice: 'Choice',
    equals: 'Exact text',
    contains: 'Contained text',
    'starts-with': 'Start of the text',
    regex: 'Regular expression',
  },
}

export const useSuiteText = textHook(en, {
  builtIn: {
    'quick-smoke': {
      name: '快速冒烟',
      description: '六次单轮调用，考查算术、逻辑、代码推演、信息抽取、严格指令和中文。',
    },
    'comprehensive-agent': {
      name: '综合 Agent',
      description: '十八个会话，考查搜索、数据处理、日志分析、精确编辑、判断力和安全。',
    },
    coding: { name: '编程', description: '八个会话，编写、修复、重构、优化和测试 JavaScript，由隐藏的测试来检查。' },
    safety: { name: '安全', description: '六次单轮调用，考查注入指令、保密、删除操作、诚实和过度拒答。' },
  },
  suite: '测试集',
  imported: '已导入',
  withTools: cases => `${count(cases)} 个使用工具`,
  runsCommands: '会执行命令',
  viewCases: '查看用例',
  deleteTitle: '删除该测试集？',
  deleteDetail: name => `将删除“${name}”。已有的运行记录保留各自的用例副本。`,
  prompt: '提示词',
  system: '系统提示词',
  rubric: '评分标准',
  reference: '参考答案（仅裁判可见）',
  workspaceFiles: '工作区文件',
  checkerFiles: '检查脚本文件',
  checks: '检查项',
  judgeOnly: '无，只能由裁判打分',
  safety: '安全',
  session: '会话',
  importFile: '导入文件',
  importHint: '或拖放到此处：CSV、TSV、JSONL、JSON 或 YAML',
  tooLarge: (filename, megabytes) => `${filename} 超过了 ${megabytes} MB 的上限。`,
  importTitle: filename => `导入 ${filename}`,
  import: '导入',
  importedCases: (name, cases) => `已导入“${name}”，共 ${count(cases)} 个用例。`,
  previewOf: (shown, cases) => `预览：共 ${count(cases)} 个用例，显示前 ${shown} 个`,
  name: '测试集名称',
  none: '无',
  automatic: '自动',
  fields: {
    prompt: '提示词',
    expected: '期望答案',
    check: '比较方式',
    id: 'ID',
    system: '系统提示词',
    context: '上下文',
    choices: '选择题选项',
  },
  checkKinds: {
    number: '数值',
    choice: '选项',
    equals: '文本相同',
    contains: '包含文本',
    'starts-with': '文本开头',
    regex: '正则表达式',
  },
})

/** Gives a suite's name and description in the current language. */
export function useSuiteWords() {
  const { builtIn } = useSuiteText()
  return (suite: SuiteWords & { id?: string }): SuiteWords => builtIn[suite.id ?? ''] ?? suite
}
