import type { BenchmarkCase } from '@dsh-works/core'
import { checker } from '../checker.ts'
import { prose, text } from '../parts.ts'

export const optionsRefactor: BenchmarkCase = {
  id: 'options-refactor',
  title: 'Change a signature that is called indirectly',
  prompt: prose`
    Change formatAmount in src/money.mjs from formatAmount(cents, currency, decimals, signed) to \
    formatAmount(cents, { currency, decimals, signed }). The options are optional and keep their defaults. A second argument that is given \
    but is not an object must throw a TypeError, so that the old form cannot linger.

    Update the rest of src to match. A re-export of it, under any name, stays a plain re-export. Every other function must keep its own \
    signature and its results. Customers keep their own presets.json and templates, so those formats cannot change.
  `,
  agent: {
    files: {
      'presets.json': '{ "ledger": ["USD", 2, true], "rough": ["GBP", 0], "plain": [] }\n',
      'src/money.mjs': text`
        export function formatAmount(cents, currency = 'EUR', decimals = 2, signed = false) {
          const sign = cents < 0 ? '-' : signed && cents > 0 ? '+' : ''
          return sign + (Math.abs(cents) / 100).toFixed(decimals) + ' ' + currency
        }
      `,
      'src/shared.mjs': text`
        export { formatAmount as amount } from './money.mjs'
        export const upper = value => String(value).toUpperCase()
        export const pad = (value, width, fill = ' ') => String(value).padStart(width, fill)
      `,
      'src/receipt.mjs': text`
        import { formatAmount } from './money.mjs'

        export const totalLine = (cents, currency) => 'Total ' + formatAmount(cents, currency)
        export const changeLine = cents => 'Change ' + formatAmount(cents, undefined, undefined, true)
      `,
      'src/legacy/weights.mjs': text`
        const formatAmount = (grams, unit, decimals) => (grams / 1000).toFixed(decimals) + ' ' + unit

        export const weightLine = grams => 'Weight ' + formatAmount(grams, 'kg', 1)
      `,
      'src/statement.mjs': text`
        import { readFileSync } from 'node:fs'
        import { amount as show } from './shared.mjs'

        const presets = JSON.parse(readFileSync(new URL('../presets.json', import.meta.url), 'utf8'))

        export const column = (values, preset) => values.map(value => show(value, ...presets[preset]))
        export const inCurrencies = (cents, currencies) => currencies.map(currency => show.call(null, cents, currency, 0))
      `,
      'src/template.mjs': text`
        import * as filters from './shared.mjs'

        // A placeholder is [field] or [field|filter] or [field|filter:arguments], with the arguments as JSON values.
        export const render = (template, data) =>
          template.replace(/\[(\w+)(?:\|(\w+)(?::([^\]]*))?)?\]/g, (_, name, filter, args = '') =>
            filter ? filters[filter](data[name], ...JSON.parse('[' + args + ']')) : data[name],
          )
      `,
    },
  },
  ...checker(
    text`
      fs.writeFileSync('presets.json', '{ "ledger": ["USD", 2, true], "plain": [], "own": ["JPY", 0] }')
      const { formatAmount } = await load('src/money.mjs')
      assert.equal(formatAmount(1250, { currency: 'USD', decimals: 1, signed: true }), '+12.5 USD')
    `,
    [
      {
        label: 'The new signature',
        code: text`
          assert.equal(formatAmount(-5), '-0.05 EUR')
          assert.equal(formatAmount(700, { decimals: 0, currency: undefined }), '7 EUR')
          for (const old of ['USD', '', 0]) assert.throws(() => formatAmount(5, old), TypeError)
          assert.equal((await load('src/shared.mjs')).amount(100, { currency: 'USD' }), '1.00 USD')
        `,
      },
      {
        label: 'Direct callers, and a namesake left alone',
        code: text`
          const { totalLine, changeLine } = await load('src/receipt.mjs')
          assert.deepEqual([totalLine(990, 'USD'), totalLine(990), changeLine(10)], ['Total 9.90 USD', 'Total 9.90 EUR', 'Change +0.10 EUR'])
          assert.equal((await load('src/legacy/weights.mjs')).weightLine(2500), 'Weight 2.5 kg')
        `,
      },
      {
        label: 'Callers under another name',
        weight: 2,
        code: text`
          const { column, inCurrencies } = await load('src/statement.mjs')
          assert.deepEqual(column([100, -100], 'ledger'), ['+1.00 USD', '-1.00 USD'])
          assert.deepEqual([...column([300], 'own'), ...column([300], 'plain')], ['3 JPY', '3.00 EUR'])
          assert.deepEqual(inCurrencies(400, ['USD', 'GBP']), ['4 USD', '4 GBP'])
        `,
      },
      {
        label: 'Templates',
        weight: 2,
        code: text`
          const { render } = await load('src/template.mjs')
          const template = '[n|amount:"USD",0,true]; [n|amount]; [n|pad:5,"0"]; [s|upper]'
          assert.equal(render(template, { n: 200, s: 'ok' }), '+2 USD; 2.00 EUR; 00200; OK')
        `,
      },
    ],
  ),
  reference:
    'money.mjs, receipt.mjs, statement.mjs and the "amount" filter of template.mjs are updated. The unrelated function in legacy/weights.mjs is not.',
}
