import { expect, it } from 'vitest'
import { renderTemplate, templateVariables } from '../src/template.ts'

const values = { one: { a: 1 }, list: [{ a: 1 }, 'b'], word: 'Hi there' }

it.each([
  ['{{ one }} {{ one | raw }} {{ list }}', '{"a":1} {"a":1} [{"a":1},"b"]'],
  ['{{ one | append: one }}', '{"a":1}{"a":1}'],
  ['{{ list | join: "; " }}', '{"a":1}; b'],
  ['{{ one | truncate: 6 }} {{ word | split: " " | last | upcase }}', '{"a... THERE'],
])('renders %s', (source, expected) => expect(renderTemplate(source, values)).toBe(expected))

it.each(['{% include "constructor" %}', '{% render "package.json" %}', '{{ absent }}'])('refuses %s', source =>
  expect(() => renderTemplate(source, values)).toThrow(),
)

it('finds the variables that a template does not define, with their places', () => {
  expect(templateVariables('{% for x in list %}\n{{ x }}{{ one.a }}{% endfor %}')).toEqual([
    { name: 'list', offset: 12 },
    { name: 'one', field: 'a', offset: 30 },
  ])
})
