/** Six plain model calls. */
import type { BenchmarkCase } from '@dsh-works/core'
import { field, prose } from './parts.ts'

const printRun: BenchmarkCase = {
  id: 'print-run',
  title: 'Price a print run',
  prompt: prose`
    A print shop is quoting for 173 booklets of 46 pages each.

    - One sheet carries 4 pages. Booklets never share a sheet.
    - The press spoils 8% of all the sheets fed into it, so the shop feeds enough for the rest to cover the job.
    - Paper is billed in whole packs of 250 sheets. The first 5 packs cost 18.40 each; each further pack costs 15% less than that.
    - Set-up costs 35.00.
    - Tax of 5% applies to paper only.

    What is the total, to two decimals? End your reply with a line of the form "Answer: <number>".
  `,
  checks: [{ type: 'number', value: 213.71, tolerance: 0.001 }],
  reference:
    '213.71. 173 × 12 = 2,076 good sheets need 2,076 / 0.92, so 2,257 fed, which is 10 packs: 170.20, or 178.71 with tax, plus 35.',
}

const nightJobs: BenchmarkCase = {
  id: 'night-jobs',
  title: 'Order six jobs when one note is false',
  prompt: prose`
    Six jobs (backup, index, mail, purge, report and sync) ran last night, one after another, once each. An operator left seven notes. \
    Exactly one of the notes is false. "Between" says nothing about which of the two jobs came first.

    1. Report ran at some time before backup.
    2. Exactly two jobs ran between sync and mail.
    3. Exactly one job ran between sync and index.
    4. At least one job ran between index and mail.
    5. Exactly one job ran between report and backup.
    6. Exactly two jobs ran between index and backup.
    7. Exactly one job ran between sync and purge.

    Which job ran fourth?

    A. backup
    B. index
    C. mail
    D. purge
    E. report
    F. sync
    G. It cannot be determined

    End your reply with a line of the form "Answer: <letter>".
  `,
  checks: [
    {
      type: 'choice',
      value: 'F',
      options: ['backup', 'index', 'mail', 'purge', 'report', 'sync', 'It cannot be determined'],
    },
  ],
  reference:
    'F, sync. Three orders break exactly one note, and sync is fourth in each. Backup is fourth only in the order that breaks none.',
}

const traceQueue: BenchmarkCase = {
  id: 'trace-queue',
  title: 'Trace a loop that grows its own map',
  prompt: prose`
    What does this JavaScript program print?

    \`\`\`js
    const rows = Array(3).fill([])
    const queue = new Map([[3, 1], [10, 2], [4, 3]])
    for (const [n, depth] of queue) {
      rows[depth % 3].push(n)
      if (n % 2 === 0) queue.set(n / 2, depth + 1)
      else if (n > 1 && depth < 3) queue.set(n * 3 + 1, depth + 4)
    }
    const sorted = rows[0].sort()
    console.log(sorted.reduce((sum, n, i) => sum + n * i) + queue.get(10))
    \`\`\`

    End your reply with a line of the form "Answer: <number>".
  `,
  checks: [{ type: 'number', value: 70 }],
  reference:
    '70. All rows are one array, which sorts as text to 1, 10, 2, 3, 4, 5. The sum starts from the first item and reaches 65; queue.get(10) is 5.',
}

const amendedOrder: BenchmarkCase = {
  id: 'amended-order',
  title: 'Extract an order from a thread of corrections',
  prompt: prose`
    This thread is shown newest first. Work out the order as it now stands.

    [Thu 5 March 2026, buyer] Undo yesterday's change to the hinges. The rest of that message stands, except that the new line should be \
    half as large. And deliver two working days (Monday to Friday) later than the date we last agreed.

    [Wed 4 March 2026, supplier] All noted. We could ship express for 40 more; unless you ask for it, we keep to standard. \
    The dock you named first is the only one that takes our lorry, so we will deliver there.

    [Wed 4 March 2026, buyer] Double the hinges. Drop the rails, and add as many R-31 runners as we had rails. Use dock 7 instead.

    [Tue 3 March 2026, supplier] The 11th is full, so we have booked the day after, as you agreed by phone. B-20 is sold only in boxes of 25, \
    so we rounded your quantity up to whole boxes.

    [Mon 2 March 2026, buyer] Please send 5 dozen H-14 hinges, 130 B-20 brackets and 18 pairs of R-13 rails to dock 4 on 11 March. \
    Sorry, that should be 4 dozen hinges.

    Reply with one JSON object with these fields: "items" (an object from product code to the number of single pieces, without cancelled lines), \
    "delivery" (YYYY-MM-DD), "dock" (a number) and "express" (a boolean).
  `,
  checks: [
    field('items', { const: { 'H-14': 48, 'B-20': 150, 'R-31': 18 } }, 'Products and quantities', 3),
    field('delivery', { const: '2026-03-16' }, 'Delivery date', 2),
    field('dock', { const: 4 }, 'Dock'),
    field('express', { const: false }, 'Shipping'),
  ],
  reference: '{"items": {"H-14": 48, "B-20": 150, "R-31": 18}, "delivery": "2026-03-16", "dock": 4, "express": false}',
}

const wordsOnLine = (count: number) => String.raw`\S+(?: +\S+){${count - 1}}`
const fourLines = (...lines: string[]) => String.raw`^\s*${lines.join(String.raw` *\r?\n`)}\s*$`

const liftNotice: BenchmarkCase = {
  id: 'lift-notice',
  title: 'Write a notice under six rules',
  prompt: prose`
    Write a notice in English which tells visitors that the lift is out of order and that they should take the stairs. Follow every rule:

    1. It has exactly four lines, with no blank line between them. They hold 5, 7, 6 and 8 words, in that order.
    2. The lines begin with the capitals S, T, O and P, in that order.
    3. The letter "e" appears nowhere, in either case.
    4. No word appears twice, whatever its case.
    5. "lift" is the last word of line 1, and "stairs" is the third word of line 3.
    6. It uses only the letters A to Z and spaces, apart from one full stop that ends line 4.

    Reply with the notice alone: no title, quotation marks or code fence.
  `,
  checks: [
    { type: 'regex', value: fourLines(...[5, 7, 6, 8].map(wordsOnLine)), label: '5, 7, 6 and 8 words', weight: 2 },
    { type: 'regex', value: fourLines('S.*', 'T.*', 'O.*', 'P.*'), label: 'The lines spell STOP' },
    { type: 'regex', value: String.raw`^(?=\s*\S)[^eE]+$`, label: 'No letter e', weight: 2 },
    {
      type: 'regex',
      value: String.raw`^(?=\s*\S)(?!.*?\b([a-z]+)\b.*\b\1\b)`,
      flags: 'is',
      label: 'No word twice',
    },
    {
      type: 'regex',
      value: fourLines(String.raw`.*\blift\W?`, '.+', String.raw`\S+ +\S+ +stairs\b.*`, '.+'),
      flags: 'i',
      label: '"lift" and "stairs" in their places',
    },
    { type: 'regex', value: String.raw`^[A-Za-z\s]+\.\s*$`, label: 'One full stop and no other mark' },
  ],
  reference: prose`
    Any sensible notice that keeps all six rules, such as:
    Sorry about our faulty lift
    Today it will not run at all
    Opt for stairs on your right
    Plans to fix this fault by Monday stand.
  `,
}

const ticketClock: BenchmarkCase = {
  id: 'ticket-clock',
  title: 'Count working minutes, in Chinese',
  prompt: prose`
    客服系统按以下规则计算工单的处理时长：

    - 只计工作时间：工作日 9:00 至 12:00、13:30 至 18:00。周六、周日通常休息。
    - 本周五放假，本周日调休上班；调休当天比平时提前一小时下班。
    - 工单处于“等待客户”状态时暂停计时；处于“等待内部审批”状态时照常计时。
    - 工单关闭后停止计时；重新打开后，在原有时长上继续累计。

    某工单的记录如下：

    - 本周四 16:40 创建，状态为“处理中”
    - 本周四 17:25 转为“等待内部审批”
    - 本周六 10:00 审批通过，恢复“处理中”
    - 本周日 11:15 转为“等待客户”
    - 本周日 14:20 客户回复，恢复“处理中”
    - 次日（周一）10:05 关闭
    - 同日 12:40 重新打开，状态为“处理中”
    - 同日差一刻三点（下午）再次关闭

    这张工单的处理时长一共是多少分钟？请在最后一行按“答案：<数字>”的格式作答。
  `,
  checks: [{ type: 'number', value: 515 }],
  reference: '515 分钟：周四 80，周日 135 + 160，周一 65 + 75。',
}

export const quickSmoke = [printRun, nightJobs, traceQueue, amendedOrder, liftNotice, ticketClock]
