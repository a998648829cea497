import { expect, it } from 'vitest'
import { countHidden, markHidden, modelsOf, narrow, sorted } from '../src/domain/listing.ts'
import { hiddenLine } from '../src/domain/words.ts'

const provider = (id, models, more = {}) =>
  markHidden({
    id,
    name: id,
    state: 'ready',
    hasOwnModels: false,
    models: models.map(([model, name = model]) => ({ id: model, name })),
    ...more,
  })

const providers = [
  provider('auto', [['chat'], ['chat-vision'], ['lens', 'Chat (Vision)'], ['provisioned']]),
  provider('own', [['my-vision', '通义 千问']], { hasOwnModels: true }),
  provider('keyless', [['a'], ['b-vision']], { state: 'no-key' }),
  provider('off', [], { state: 'inactive' }),
]

it('says what is hidden, and why', () => {
  expect(hiddenLine(countHidden(providers))).toBe(
    'Hidden: 2 automatically added vision models, 1 provider without a key, 1 inactive provider.',
  )
})

it.each([
  ['auto', 'GeminiProVision', false, 'vision'],
  ['auto', 'Revision 2', false, undefined],
  ['vision-bridge', 'chat', false, 'vision'],
  ['vision-bridge', 'chat', true, undefined],
])('marks %s/%s (listed by the user: %s) as %s', (id, model, hasOwnModels, hidden) => {
  expect(provider(id, [[model]], { hasOwnModels }).models[0].hidden).toBe(hidden)
})

it.each([
  ['', false, 'chat provisioned my-vision'],
  ['vision', true, 'chat-vision lens provisioned my-vision b-vision'],
  ['ＣＨＡＴ auto/', false, 'chat'],
  ['千问', false, 'my-vision'],
  ['.*', true, ''],
])('filters by "%s" (hidden ones shown: %s)', (search, showHidden, expected) => {
  expect(
    modelsOf(narrow(providers, { search, showHidden }))
      .map(({ model }) => model)
      .join(' '),
  ).toBe(expected)
})

const standing = (status, tokensPerSecond, totalMs) => ({ status, tokensPerSecond, firstTokenMs: null, totalMs })
const items = [
  { id: 'untested' },
  { id: 'down', standing: standing('down', null, 5) },
  { id: 'steady', standing: standing('ok', 9, 900) },
  { id: 'slow', standing: standing('slow', null, 30_000) },
  { id: 'fast', standing: standing('ok', 100, 200) },
]

it.each([
  ['tokensPerSecond', false, 'fast steady untested down slow'],
  ['tokensPerSecond', true, 'steady fast untested down slow'],
  ['totalMs', false, 'fast steady slow untested down'],
  ['status', true, 'down slow steady fast untested'],
])('sorts by %s (worst first: %s)', (by, worstFirst, expected) => {
  expect(
    sorted(items, { by, worstFirst })
      .map(({ id }) => id)
      .join(' '),
  ).toBe(expected)
})
