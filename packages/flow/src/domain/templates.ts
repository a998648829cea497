/** Flows to start from. Those that work on files come with a sample project to try them on. */
import type { FlowBundle, FlowEdge } from '@dsh-works/core'
import type { TemplateId } from '../api.ts'

interface Template {
  /** `models` are those that can be called on this host, the default one first. */
  flow(models: string[]): Omit<FlowBundle, 'schemaVersion'>
  sample?: Record<string, string>
}

const chain = (...ids: string[]): FlowEdge[] => ids.slice(1).map((to, index) => ({ from: ids[index]!, to }))

const SAMPLE = {
  'package.json':
    '{ "name": "flow-sample", "private": true, "type": "module", "scripts": { "test": "node --test" } }\n',
  'average.js': 'export const average = numbers => numbers.reduce((sum, n) => sum + n, 0) / (numbers.length - 1)\n',
  'average.test.js': `import assert from 'node:assert/strict'
import test from 'node:test'
import { average } from './average.js'

test('the flow sample averages 2, 4 and 6 to 4', () => assert.equal(average([2, 4, 6]), 4))
`,
}

const review: Template = {
  sample: SAMPLE,
  flow: () => ({
    name: 'Review changed files',
    description: 'Reviews each file that git reports as changed, then sums the findings up.',
    nodes: [
      { id: 'changes', type: 'command', command: 'git status --porcelain --untracked-files=all' },
      { id: 'any', type: 'condition', when: "changes.exitCode == 0 && changes.stdout != ''" },
      {
        id: 'reviews',
        type: 'map-agent',
        items: "changes.stdout.split('\\n').filter(line, line != '')",
        prompt:
          'Review the changes to one file. This is its line of git status:\n{{ item }}\n\n' +
          'Read its diff, or the file itself if it is new. Name the file, then list real defects only, each with its line.',
        preset: 'standard',
        readOnly: true,
      },
      {
        id: 'summary',
        type: 'agent',
        prompt:
          'Sum up these file reviews for the author, most serious first.\n{% for review in reviews %}\n---\n{{ review }}\n{% endfor %}',
      },
      { id: 'report', type: 'output' },
      { id: 'notReviewed', type: 'output', value: "changes.exitCode == 0 ? 'Nothing has changed.' : changes.stderr" },
    ],
    edges: [
      ...chain('changes', 'any'),
      { from: 'any', to: 'reviews', branch: 'true' },
      { from: 'any', to: 'notReviewed', branch: 'false' },
      ...chain('reviews', 'summary', 'report'),
    ],
  }),
}

const fix: Template = {
  sample: SAMPLE,
  flow: () => ({
    name: 'Fix until the tests pass',
    description: 'Runs the tests and has an agent fix what fails, for up to five rounds.',
    nodes: [
      { id: 'rounds', type: 'subflow', flow: 'round', until: 'has(last.passed)', maxRounds: 5 },
      { id: 'testOutput', type: 'output', value: 'rounds.passed' },
    ],
    edges: chain('rounds', 'testOutput'),
    subflows: {
      round: {
        schemaVersion: 1,
        name: 'Test, then fix',
        description: 'One round of "Fix until the tests pass".',
        nodes: [
          { id: 'tests', type: 'command', command: 'npm test' },
          { id: 'green', type: 'condition', when: 'tests.exitCode == 0' },
          { id: 'passed', type: 'output', value: 'tests.stdout' },
          {
            id: 'fixer',
            type: 'agent',
            preset: 'standard',
            prompt:
              'The tests fail. Fix the code, not the tests, and say what you changed.\n' +
              '{% if last %}The last attempt was not enough: {{ last.attempt }}\n{% endif %}\n{{ tests.stdout }}\n{{ tests.stderr }}',
          },
          { id: 'attempt', type: 'output' },
        ],
        edges: [
          ...chain('tests', 'green'),
          { from: 'green', to: 'passed', branch: 'true' },
          { from: 'green', to: 'fixer', branch: 'false' },
          ...chain('fixer', 'attempt'),
        ],
      },
    },
  }),
}

const PANEL = ['first', 'second', 'third']

const panel: Template = {
  flow: models => ({
    name: 'Ask several models and merge',
    description: 'Puts one question to three models at once, and merges their answers.',
    nodes: [
      {
        id: 'input',
        type: 'input',
        fields: [{ name: 'question', type: 'text', default: 'When is SQLite a better choice than a database server?' }],
      },
      ...PANEL.map((id, index) => ({
        id,
        type: 'agent' as const,
        model: models[index % models.length],
        prompt: 'Answer on your own, briefly:\n{{ input.question }}',
      })),
      { id: 'answers', type: 'merge' },
      {
        id: 'merged',
        type: 'agent',
        prompt:
          'Merge these answers into one, and say where they disagree.\nQuestion: {{ input.question }}\n' +
          '{% for answer in answers %}\nAnswer {{ forloop.index }}: {{ answer }}\n{% endfor %}',
      },
      { id: 'answer', type: 'output' },
    ],
    edges: [...PANEL.flatMap(id => chain('input', id, 'answers')), ...chain('answers', 'merged', 'answer')],
  }),
}

const triage: Template = {
  flow: () => ({
    name: 'Triage with an approval',
    description: 'Sorts a report into bug or idea, drafts a reply, and waits for you to approve it.',
    nodes: [
      {
        id: 'input',
        type: 'input',
        fields: [{ name: 'report', type: 'text', default: 'The app crashes when I export an empty table.' }],
      },
      {
        id: 'kind',
        type: 'agent',
        prompt: 'Is this report a bug or an idea?\n{{ input.report }}',
        schema: { type: 'object', required: ['label'], properties: { label: { enum: ['bug', 'idea'] } } },
      },
      { id: 'isBug', type: 'condition', when: "kind.label == 'bug'" },
      {
        id: 'askForSteps',
        type: 'agent',
        prompt: 'Draft a reply that asks how to reproduce this bug:\n{{ input.report }}',
      },
      { id: 'thank', type: 'agent', prompt: 'Draft a reply that thanks the author for this idea:\n{{ input.report }}' },
      { id: 'draft', type: 'merge' },
      { id: 'check', type: 'approval', message: 'Is this a good reply to the {{ kind.label }}?', value: 'draft[0]' },
      { id: 'reply', type: 'output' },
    ],
    edges: [
      ...chain('input', 'kind', 'isBug'),
      { from: 'isBug', to: 'askForSteps', branch: 'true' },
      { from: 'isBug', to: 'thank', branch: 'false' },
      ...chain('askForSteps', 'draft'),
      ...chain('thank', 'draft', 'check', 'reply'),
    ],
  }),
}

export const TEMPLATES: Record<TemplateId, Template> = { review, fix, panel, triage }
