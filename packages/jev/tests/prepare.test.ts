import { Redactor } from '@dsh-works/core'
import { expect, it } from 'vitest'
import { prepare } from '../src/host/judge/prepare.ts'

const sent = (state, verbatim?) => prepare({ state, questions: [], verbatim }, new Redactor(), '/srv/shop').state

it('names the workspace, but not a folder whose name starts like it', () => {
  expect(sent({ text: '/srv/shop/a.ts and /srv/shop-old/a.ts' }).text).toBe('$WORKSPACE/a.ts and [path]')
})

it('lets a decision tell paths apart without their names', () => {
  const state = { user: 'Copy it to /opt/site.', operation: 'cp a /opt/site/a /opt/site/../other /usr/share' }
  expect(sent(state, 'operation')).toEqual({
    user: 'Copy it to $ROOT/name1/name2.',
    operation: 'cp a $ROOT/name1/name2/name3 $ROOT/name1/name2/../name4 /usr/share',
  })
})

it('sends nothing for a decision whose state would have to be shortened', () => {
  expect(() => sent({ user: 'word '.repeat(10_000), operation: 'ls' }, 'operation')).toThrow(/too long/)
})
