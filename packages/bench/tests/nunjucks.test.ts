import { createRequire } from 'node:module'
import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { renderNunjucks } from '../src/domain/import/nunjucks.ts'

const library = new (createRequire(import.meta.url)('nunjucks').Environment)([], { autoescape: false })
const variables = {
  text: ' Hi there ',
  empty: '',
  zero: 0,
  n: 3,
  none: null,
  list: ['a', 'b'],
  map: { k: 'v', n: [1, 2] },
}
const render = template => renderNunjucks(template, variables, () => {})

it('gives what Nunjucks gives for every template that it does not refuse', async () => {
  const { template } = fc.letrec<{ value: string; template: string; piece: string }>(tie => {
    const [value, body] = [tie('value'), tie('template')]
    const written = (write, ...parts) => fc.tuple(...parts).map(values => write(...values))
    const operator = fc.constantFrom(...'+ - * / % ~ == != < >= and or in'.split(' '))
    const filter = fc.constantFrom(
      ...'upper|trim|length|first|join("-")|default("d")|dump|safe|title|int|replace("a","$&")'.split('|'),
    )
    return {
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(
          ...Object.keys(variables),
          'unknown',
          'x',
          'loop.index',
          'loop.last',
          'map.k',
          'list[1]',
          'list.length',
          '"a"',
          '2',
          '[1, "b"]',
        ),
        written((a, sign, b) => `${a} ${sign} ${b}`, value, operator, value),
        written((a, name) => `${a} | ${name}`, value, filter),
        written(a => `(${a})`, value),
        written(a => `not ${a}`, value),
        written((a, b, c) => `(${a} if ${b} else ${c})`, value, value, value),
      ),
      piece: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(' a\n', '{# note #}', '{% raw %}{{ n }}{% endraw %}', '{{ x }}'),
        written((a, cut) => `{{${cut} ${a} ${cut}}}`, value, fc.constantFrom('', '-')),
        written((a, b, c) => `{% if ${a} -%}${b}{% else %}${c}{% endif %}`, value, body, body),
        written((a, b) => `{% for x in ${a} %}${b}{% else %}nothing{% endfor %}`, value, body),
        written(b => `{% for x, y in map %}${b}{{ y }}{% endfor %}`, body),
        written(a => `{% set n = ${a} %}`, value),
      ),
      template: fc.array(tie('piece'), { minLength: 1, maxLength: 3 }).map(pieces => pieces.join('')),
    }
  })
  let compared = 0
  const property = fc.property(template, source => {
    let ours
    try {
      ours = render(source)
    } catch {
      return
    }
    expect(ours, source).toBe(library.renderString(source, variables))
    compared++
  })
  await fc.assert(property, { seed: 1, numRuns: 3_000 })
  expect(compared).toBeGreaterThan(1_000)
})

it.each([
  ['{{ text.constructor }}', 'the method "constructor"'],
  ['{{ text.split(" ") }}', 'the call split()'],
  ['{{ env.HOME }}', '"env"'],
  ['{{ text | shout }}', 'the filter "shout"'],
  ['{% include "a.txt" %}', '"include"'],
  ['{% macro a() %}{% endmacro %}', '"macro"'],
  ['{% if n %}', 'expected elif, else, or endif'],
  [`{% set s = text %}${'{% set s = s ~ s %}'.repeat(40)}`, 'too much text'],
  [`${'{% for x in text %}'.repeat(12)}${'{% endfor %}'.repeat(12)}`, 'too much text'],
])('refuses %s by name', (template, name) => expect(() => render(template)).toThrow(name))
