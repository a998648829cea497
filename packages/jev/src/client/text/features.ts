/** What each feature is called, does and sends, and the names of its numbers. */
import { textHook } from '@dsh-works/kit/client'
import type { FeatureId, FEATURES, Limits } from '../../domain/catalog.ts'

interface FeatureText {
  features: Record<FeatureId, { name: string; does: string; sends: string }>
  options: Record<{ [Id in FeatureId]: keyof (typeof FEATURES)[Id] }[FeatureId], string>
  limits: Record<keyof Limits, string>
}

const feature = (name: string, does: string, sends: string) => ({ name, does, sends })

const LOG_SENDS = {
  en: 'nothing without a judge. With one: your requests, the command, a part of the folded log and samples of what was folded.',
  zh: '未设置判断模型时不发送。否则发送你的请求、命令、折叠后日志的一部分，以及被折叠内容的样本。',
}

export const useFeatureText = textHook<FeatureText>(
  {
    features: {
      skills: feature(
        'Skill selection',
        'Shows the agent the skills that suit the request. The full list is one call away.',
        'your requests, and the names and summaries of the skills.',
      ),
      files: feature(
        'File ranking',
        'Puts the most relevant results of a file search first. No path is lost.',
        'your requests, the agent’s last words, the search and the paths. No file is read.',
      ),
      drift: feature(
        'Drift reminders',
        'Checks progress in the background, and reminds an agent that strays.',
        'your requests, and excerpts of this turn’s steps with their results.',
      ),
      completion: feature(
        'Completion checks',
        'Holds the final answer against the record, and may ask for one more attempt.',
        'your requests, the final answer, and excerpts of the steps with their results.',
      ),
      goals: feature(
        'Goal supervision',
        'Checks that a goal is really complete, and pauses one that makes no progress.',
        'the goal, and excerpts of the steps with their results.',
      ),
      instructions: feature(
        'Instruction guidance',
        'Quotes your instruction or an agent rule when an action goes against it.',
        'your requests, the agent rules that apply, and each step’s tool calls.',
      ),
      interjections: feature(
        'Interjection routing',
        'A correction sent during a run reaches the next step. Other messages wait.',
        'your new message, your requests, and excerpts of the last three steps.',
      ),
      findings: feature(
        'Shared-finding corrections',
        'Tells agents when a finding that they received has been replaced.',
        'the reports and messages that agents send each other.',
      ),
      longLogs: feature(
        'Long-log admission',
        'Folds progress and repetition out of a command’s output. Needs no judge.',
        LOG_SENDS.en,
      ),
      testLogs: feature(
        'Test-log admission',
        'Keeps failures, summaries, and named and slow tests. Needs no judge.',
        LOG_SENDS.en,
      ),
      approval: feature(
        'Workspace approval',
        'Allows one operation outside the sandbox when you clearly asked for it. The rest go to you.',
        'all of your messages in the session, and the operation. Never tool output.',
      ),
      stages: feature(
        'Stage navigation',
        'Groups a session’s steps into stages, in a view beside Chat.',
        'only when you ask: your requests, and a short excerpt of each step.',
      ),
    },
    options: {
      shortlist: 'Skills shown',
      minPaths: 'Fewest paths to rank',
      maxPaths: 'Most paths to rank',
      shownPaths: 'Paths shown',
      everySteps: 'Steps between checks',
      reminders: 'Reminders per turn',
      attempts: 'Extra attempts',
      idleRounds: 'Rounds without progress',
      confidence: 'Least probability',
      minBytes: 'Fold from (bytes)',
      maxBytes: 'Keep at most (bytes)',
      slowMs: 'Slow test (ms)',
      stepsPerRequest: 'Steps per request',
    },
    limits: {
      deadlineMs: 'Deadline (ms)',
      chatDeadlineMs: 'Chat model deadline (ms)',
      failures: 'Failures before a pause',
      pauseSeconds: 'First pause (s)',
      ledgerEntries: 'Ledger entries kept',
    },
  },
  {
    features: {
      skills: feature(
        '技能筛选',
        '只向智能体展示适合当前请求的技能，完整列表一次调用即可获得。',
        '你的请求，以及技能的名称和简介。',
      ),
      files: feature(
        '文件排序',
        '把文件搜索中最相关的结果排在前面，不丢失任何路径。',
        '你的请求、智能体的上一句话、搜索条件和路径。不读取文件。',
      ),
      drift: feature('偏离提醒', '在后台检查进展，智能体偏离时给出提醒。', '你的请求，以及本轮步骤及其结果的摘录。'),
      completion: feature(
        '完成检查',
        '对照记录核对最终回答，必要时要求再试一次。',
        '你的请求、最终回答，以及步骤及其结果的摘录。',
      ),
      goals: feature('目标监督', '核实目标是否真正完成，并暂停没有进展的目标。', '目标，以及步骤及其结果的摘录。'),
      instructions: feature(
        '指令引导',
        '操作违背你的指令或智能体规则时，引用原文提醒。',
        '你的请求、适用的智能体规则，以及每一步的工具调用。',
      ),
      interjections: feature(
        '插话分流',
        '运行中发出的纠正会进入下一步，其他消息留待之后。',
        '你的新消息、你的请求，以及最近三步的摘录。',
      ),
      findings: feature('共享结论更正', '智能体收到的结论被推翻时，通知它们。', '智能体之间互发的报告和消息。'),
      longLogs: feature('长日志折叠', '折叠命令输出中的进度和重复内容。无需判断模型。', LOG_SENDS.zh),
      testLogs: feature('测试日志折叠', '保留失败、汇总、点名的测试和慢测试。无需判断模型。', LOG_SENDS.zh),
      approval: feature(
        '工作区审批',
        '你明确要求过时，允许一次沙箱外的操作；其余仍由你决定。',
        '你在此会话中的全部消息和该操作。绝不发送工具输出。',
      ),
      stages: feature(
        '阶段导航',
        '把会话的步骤归为若干阶段，显示在对话旁。',
        '仅在你要求时发送：你的请求和每个步骤的简短摘录。',
      ),
    },
    options: {
      shortlist: '展示的技能数',
      minPaths: '至少多少路径才排序',
      maxPaths: '最多排序的路径数',
      shownPaths: '展示的路径数',
      everySteps: '每隔多少步检查',
      reminders: '每轮提醒次数',
      attempts: '额外尝试次数',
      idleRounds: '无进展的轮数',
      confidence: '最低概率',
      minBytes: '折叠起点（字节）',
      maxBytes: '最多保留（字节）',
      slowMs: '慢测试（毫秒）',
      stepsPerRequest: '每次请求的步骤数',
    },
    limits: {
      deadlineMs: '时限（毫秒）',
      chatDeadlineMs: '对话模型时限（毫秒）',
      failures: '连续失败几次后暂停',
      pauseSeconds: '首次暂停（秒）',
      ledgerEntries: '保留的记录数',
    },
  },
)
