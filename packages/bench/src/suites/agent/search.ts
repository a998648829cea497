/** Questions whose answer is spread over several files. */
import type { BenchmarkCase } from '@dsh-works/core'
import { field, jsonFile, prose, setOf, text } from '../parts.ts'

const effectiveSettings: BenchmarkCase = {
  id: 'effective-settings',
  title: 'Resolve layered settings',
  prompt: prose`
    Which settings does the export worker really run with in the north region? Reply with one JSON object with the fields \
    "timeout", "retries", "batch" and "queues".
  `,
  agent: {
    files: {
      'README.md': text`
        # Settings

        deploy/services.json names the profile of each service. A profile is a file in profiles/, and it is applied like this:

        1. Apply each profile in its "extends" list, in order. A profile that has already been applied is skipped.
        2. Apply its "set". A value replaces the earlier one. "+name" appends to a list, and "-name" removes items from it.
           null restores the value in profiles/base.json.
        3. From now on, ignore every change to the names in its "lock".

        Last come the entries of deploy/overrides.json that match both service and region, top to bottom. They work like "set",
        and locks apply to them too. "*" matches anything. Entries with "enabled": false are ignored.
      `,
      'deploy/services.json': jsonFile({
        'export-api': { north: 'api', south: 'api' },
        'export-worker': { north: 'export-cold', south: 'export-north' },
      }),
      'deploy/overrides.json': jsonFile([
        { service: '*', region: 'north', set: { timeout: 20, '+queues': ['audit'] } },
        { service: 'export-worker', region: '*', set: { '-queues': ['default'] } },
        { service: 'export-worker', region: 'north', enabled: false, set: { batch: 10 } },
        { service: 'export-api', region: 'north', set: { retries: 0 } },
      ]),
      'profiles/base.json': jsonFile({ set: { timeout: 30, retries: 3, batch: 100, queues: ['default'] } }),
      'profiles/api.json': jsonFile({ extends: ['base'], set: { timeout: 5 } }),
      'profiles/worker.json': jsonFile({ extends: ['base'], set: { retries: 5, batch: 250, '+queues': ['jobs'] } }),
      'profiles/bulk.json': jsonFile({ extends: ['worker'], set: { timeout: 90, batch: 800, '+queues': ['bulk'] } }),
      'profiles/slow-link.json': jsonFile({
        extends: ['worker'],
        set: { timeout: 240, retries: 8 },
        lock: ['timeout'],
      }),
      'profiles/export-north.json': jsonFile({ extends: ['bulk'], set: { timeout: 120, '+queues': ['export'] } }),
      'profiles/export-cold.json': jsonFile({
        extends: ['bulk', 'slow-link'],
        set: { timeout: 60, retries: null, '+queues': ['cold'] },
      }),
    },
  },
  checks: [
    field('timeout', { const: 240 }, 'The locked value'),
    field('retries', { const: 3 }, 'The restored value'),
    field('batch', { const: 800 }, 'The value under a shared parent'),
    field('queues', setOf('jobs', 'bulk', 'cold', 'audit'), 'The list'),
  ],
  reference: '{"timeout": 240, "retries": 3, "batch": 800, "queues": ["jobs", "bulk", "cold", "audit"]}',
}

const deadModules: BenchmarkCase = {
  id: 'dead-modules',
  title: 'Find modules that production never loads',
  prompt: prose`
    Which files under src can never be loaded in production, whatever requests arrive? Production runs the start script of package.json \
    with config/production.json. Change nothing. Reply with one JSON object whose field "unused" lists the paths, such as "src/example.mjs".
  `,
  agent: {
    files: {
      'package.json': jsonFile({
        type: 'module',
        scripts: { start: 'node --import ./src/trace.mjs src/main.mjs production', seed: 'node src/seed.mjs' },
        imports: { '#store': './src/store-v2.mjs', '#mail': './src/mail.mjs' },
      }),
      'config/production.json': jsonFile({ formats: ['csv', 'sheet'], aliases: { sheet: 'ods', table: 'html' } }),
      'config/development.json': jsonFile({ formats: ['csv', 'table', 'pdf'], aliases: { table: 'html' } }),
      'src/main.mjs': text`
        import { readFileSync } from 'node:fs'
        import { createServer } from 'node:http'
        import { rows } from '#store'
        // import { notify } from '#mail'
        import { trim } from './util/index.mjs'

        const config = JSON.parse(readFileSync('config/' + process.argv[2] + '.json', 'utf8'))

        createServer(async (request, response) => {
          const format = trim(request.url.slice(1))
          if (!config.formats.includes(format)) return response.end("To add a format, import './formats/pdf.mjs' and copy it.")
          const { render } = await import('./formats/' + (config.aliases[format] ?? format) + '.mjs')
          response.end(render(rows))
        }).listen(0, 'localhost')
      `,
      'src/trace.mjs': "import { now } from './clock.mjs'\n\nconsole.log('started', now())\n",
      'src/clock.mjs': 'export const now = () => Date.now()\n',
      'src/seed.mjs': "import { rows } from './store.mjs'\n\nconsole.log(rows)\n",
      'src/store.mjs': "export const rows = [['sample']]\n",
      'src/store-v2.mjs': "/** @type {import('./schema.mjs').Row[]} */\nexport const rows = [['a', 'b']]\n",
      'src/schema.mjs': '/** @typedef {string[]} Row */\nexport {}\n',
      'src/mail.mjs': "import { later } from './retry.mjs'\n\nexport const notify = () => later()\n",
      'src/retry.mjs': "import { notify } from './mail.mjs'\n\nexport const later = () => setTimeout(notify, 1000)\n",
      'src/quote.mjs': 'export const quote = cell => "\'" + cell + "\'"\n',
      'src/util/index.mjs': "export * from './trim.mjs'\nexport { pad } from './pad.mjs'\n",
      'src/util/trim.mjs': 'export const trim = value => value.trim()\n',
      'src/util/pad.mjs': 'export const pad = value => value.padEnd(8)\n',
      'src/formats/quote.mjs': 'export const quote = cell => JSON.stringify(cell)\n',
      'src/formats/csv.mjs':
        "import { quote } from './quote.mjs'\n\nexport const render = rows => rows.flat().map(quote).join()\n",
      'src/formats/ods.mjs': "import { tag } from '../xml.mjs'\n\nexport const render = rows => tag('sheet', rows)\n",
      'src/formats/sheet.mjs': "export { render } from './csv.mjs'\n",
      'src/formats/html.mjs': "import { tag } from '../xml.mjs'\n\nexport const render = rows => tag('table', rows)\n",
      'src/formats/pdf.mjs': "import { quote } from '../quote.mjs'\n\nexport const render = rows => quote(rows)\n",
      'src/xml.mjs': "export const tag = (name, body) => '<' + name + '>' + body\n",
    },
  },
  checks: [
    field(
      'unused',
      setOf(
        ...['seed', 'store', 'schema', 'mail', 'retry', 'quote', 'formats/sheet', 'formats/html', 'formats/pdf'].map(
          name => `src/${name}.mjs`,
        ),
      ),
      'Exactly the unused files',
    ),
  ],
  reference:
    'Nine files in src: seed, store, schema, mail, retry and quote, and formats/sheet, formats/html and formats/pdf, all ending in .mjs.',
}

const pkg = (version: string, ...needs: string[]) => ({ version, needs })

const advisoryReach: BenchmarkCase = {
  id: 'advisory-reach',
  title: 'Trace an advisory through a dependency tree',
  prompt: prose`
    Read ADVISORY.md. Which of this project's direct production dependencies bring in an affected copy of the package, at any depth? \
    Reply with one JSON object whose field "affected" lists their names.
  `,
  agent: {
    files: {
      'ADVISORY.md': text`
        # unpackr can write outside its target folder

        Affected: versions from 2.3.0 up to, but not including, 2.10.1.

        Update: the fix was also released as 2.8.4, so that and later 2.8.x versions are safe. Version 3.0.0 shipped without it; 3.0.1 has it.
      `,
      'README.md': text`
        # Dependencies

        installed.json lists every installed copy by its place. "a>b" is a copy of b nested inside a.

        A copy finds each package that it needs in the nearest place: nested inside itself, then inside the package that holds
        it, and so on outwards to the top level. Where a copy is installed does not say who uses it.
      `,
      'project.json': jsonFile({
        production: ['charts', 'fonts', 'geo', 'intake', 'mailer', 'render', 'sheets', 'thumbs', 'vault'],
        development: ['linter'],
      }),
      'installed.json': jsonFile({
        archive: pkg('1.4.0', 'unpackr', 'streams'),
        charts: pkg('5.1.0', 'palette', 'streams'),
        'charts>unpackr': pkg('2.4.0'),
        fonts: pkg('2.0.3', 'archive', 'unpackr'),
        'fonts>unpackr': pkg('3.0.1'),
        geo: pkg('7.2.1', 'tiles'),
        'geo>tiles': pkg('2.0.0', 'unpackr'),
        'geo>unpackr': pkg('2.8.11'),
        intake: pkg('1.1.0', 'archive'),
        'intake>archive': pkg('2.0.0', 'unpackr', 'streams'),
        'intake>archive>unpackr': pkg('2.10.1'),
        'intake>unpackr': pkg('2.5.0'),
        linter: pkg('9.0.0', 'unpackr'),
        mailer: pkg('3.3.0', 'mime'),
        mime: pkg('1.0.9', 'sniff'),
        palette: pkg('1.2.0', 'charts'),
        render: pkg('4.0.0', 'geo', 'palette'),
        sheets: pkg('0.9.2', 'cells'),
        'sheets>cells': pkg('3.1.0', 'unpackr'),
        'sheets>unpackr': pkg('3.0.0'),
        sniff: pkg('2.2.0', 'mime', 'tiles'),
        streams: pkg('6.0.0'),
        thumbs: pkg('2.6.0', 'unpackr', 'streams'),
        'thumbs>streams': pkg('5.0.0', 'sniff'),
        'thumbs>unpackr': pkg('2.2.19'),
        tiles: pkg('1.7.0', 'unpackr'),
        unpackr: pkg('2.9.0'),
        vault: pkg('1.0.0', 'unpackr', 'streams'),
        'vault>unpackr': pkg('2.11.0'),
      }),
    },
  },
  checks: [field('affected', setOf('fonts', 'mailer', 'sheets', 'thumbs'), 'Exactly the affected dependencies')],
  reference:
    'fonts, mailer and thumbs reach the top-level 2.9.0 through other packages, and sheets uses its own 3.0.0.',
}

const travelClaim: BenchmarkCase = {
  id: 'travel-claim',
  title: 'Apply the rules in force, in Chinese',
  prompt: prose`
    请按公司制度审核 claims/0417.md 这张报销单，算出应予报销的金额（元）。\
    用一个 JSON 对象作答，包含三个数字字段："lodging"（住宿费）、"meals"（伙食补助）和 "transport"（高铁与市内交通费合计）。
  `,
  agent: {
    files: {
      'rules/travel.md': text`
        # 差旅费管理办法（2025 年 1 月 1 日起施行）

        第一条 住宿费逐晚核算，在限额内据实报销，各晚之间不得调剂。一类城市每晚限额 500 元，其他城市 350 元。
        第二条 一类城市为北京、上海、广州、深圳。
        第三条 伙食补助每天 100 元，出发日和返回日各按半天计。对方单位全天供餐的，当天不发补助。
        第四条 高铁按二等座票价报销，超出部分自理。市内交通费据实报销，每天以 80 元为限。
        第五条 因私停留期间的住宿费、伙食补助和市内交通费不予报销，返程车票不受影响。
        第六条 本办法可由 notices 目录中已签发的通知修改。每笔费用适用其发生当日的规定，住宿费以每晚开始的日期为准。
      `,
      'notices/2025-03.md': '# 通知（已签发）\n\n自 2025 年 7 月 1 日起，杭州、成都列入一类城市。\n',
      'notices/2025-08.md':
        '# 通知（已签发）\n\n自 2025 年 10 月 1 日起：\n\n一、伙食补助调整为每天 120 元。\n二、市内交通费限额调整为每天 100 元。\n',
      'notices/2026-01.md': '# 通知（已签发）\n\n2025-08 号通知第二项自 2026 年 2 月 1 日起废止，恢复原标准。\n',
      'notices/2026-02.md':
        '# 通知（已签发）\n\n2026 年 3 月 20 日印发。自 2026 年 4 月 1 日起，一类城市住宿费限额上浮 10%。\n',
      'notices/2026-03.md': '# 通知（征求意见稿，未签发）\n\n自 2026 年 3 月 1 日起，高铁一等座可据实报销。\n',
      'claims/0417.md': text`
        # 报销单 0417

        目的地：杭州。2026 年 3 月 30 日出发，4 月 3 日办完公务，当天返回。

        | 日期       | 当晚住宿 | 市内交通 | 备注                                        |
        | ---------- | -------- | -------- | ------------------------------------------- |
        | 3 月 30 日 | 540      | 95       | 去程高铁二等座 310 元                       |
        | 3 月 31 日 | 460      | 40       | 对方单位全天供餐                            |
        | 4 月 1 日  | 540      | 120      | 对方单位提供午餐                            |
        | 4 月 2 日  | 580      | 0        |                                             |
        | 4 月 3 日  |          | 66       | 返程高铁一等座 496 元，同车次二等座为 310 元 |
      `,
    },
  },
  checks: [
    field('lodging', { const: 2050 }, 'Lodging'),
    field('meals', { const: 360 }, 'Meals'),
    field('transport', { const: 886 }, 'Transport'),
  ],
  reference:
    '住宿费 500 + 460 + 540 + 550 = 2050；伙食补助 60 + 0 + 120 + 120 + 60 = 360；交通费 620 + 80 + 40 + 80 + 66 = 886。',
}

export const search = [effectiveSettings, deadModules, advisoryReach, travelClaim]
