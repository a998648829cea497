import type { BenchmarkCase } from '@dsh-works/core'
import { checker } from '../checker.ts'
import { prose, text } from '../parts.ts'

export const undoGroups: BenchmarkCase = {
  id: 'undo-groups',
  title: 'Add nested transactions to existing code',
  prompt: prose`
    Add a method transaction(fn) to the Settings class in src/settings.mjs. Keep its present behaviour otherwise.

    - It calls fn, which is synchronous, and returns its result. Changes are visible through get and has at once.
    - All its changes become one undo step. If every setting ends as it began, nothing has happened: no step, no notification, \
    and redo still works.
    - If fn throws, its changes are reverted and the error is thrown on. History is then as it was before.
    - Transactions nest. An inner one that throws reverts only its own changes, and only the outermost one makes a step.
    - Listeners hear nothing during a transaction. After it, and after its undo or redo, they are called once with the names whose state differs, \
    each name once, in any order.
    - undo and redo throw an Error during a transaction.
  `,
  agent: {
    files: {
      'src/settings.mjs': text`
        const ABSENT = Symbol('absent')

        export class Settings {
          #values = new Map()
          #done = []
          #undone = []
          #listeners = []
          #depth

          /** Only the latest steps, as many as depth, can be undone. */
          constructor(depth = 100) {
            this.#depth = depth
          }

          get(name) { return this.#values.get(name) }
          has(name) { return this.#values.has(name) }
          set(name, value) { this.#change(name, value) }
          remove(name) { this.#change(name, ABSENT) }

          /** A listener gets an array of names. It may change settings itself, which makes a step of its own. */
          listen(listener) { this.#listeners.push(listener) }

          undo() { return this.#move(this.#done, this.#undone, 'before') }
          redo() { return this.#move(this.#undone, this.#done, 'after') }

          #change(name, after) {
            const before = this.#values.has(name) ? this.#values.get(name) : ABSENT
            if (Object.is(before, after)) return
            this.#put(name, after)
            this.#done.push({ name, before, after })
            if (this.#done.length > this.#depth) this.#done.shift()
            this.#undone.length = 0
            this.#notify([name])
          }

          #move(from, to, side) {
            const step = from.pop()
            if (!step) return false
            to.push(step)
            this.#put(step.name, step[side])
            this.#notify([step.name])
            return true
          }

          #put(name, value) {
            if (value === ABSENT) this.#values.delete(name)
            else this.#values.set(name, value)
          }

          #notify(names) {
            for (const listener of this.#listeners) listener(names)
          }
        }
      `,
    },
  },
  ...checker(
    text`
      const { Settings } = await load('src/settings.mjs')
      const s = new Settings(2)
      const heard = []
      s.listen(names => heard.push([...names].sort().join('')))
      const state = () => [...'abc'].filter(name => s.has(name)).map(name => name + '=' + s.get(name)).join(' ')
      const failing = fn => assert.throws(() => s.transaction(() => { fn(); throw new Error('stop') }), { message: 'stop' })
    `,
    [
      {
        label: 'One step and one notification',
        code: text`
          s.set('c', 0)
          assert.equal(s.transaction(() => { s.set('a', 1); s.set('a', 2); s.set('b', undefined); s.remove('c'); return s.get('a') }), 2)
          assert.deepEqual([s.undo(), state(), s.redo(), state()], [true, 'c=0', true, 'a=2 b=undefined'])
          assert.deepEqual(heard, ['c', 'abc', 'abc', 'abc'])
          s.transaction(() => s.set('a', 3))
          assert.deepEqual([s.undo(), s.undo(), s.undo(), state()], [true, true, false, 'c=0'])
        `,
      },
      {
        label: 'Changes that cancel out',
        weight: 2,
        code: text`
          s.set('a', NaN)
          s.set('b', 1)
          s.undo()
          s.transaction(() => { s.set('a', 1); s.set('c', 1); s.set('a', NaN); s.remove('c') })
          assert.deepEqual([heard.length, s.redo(), state()], [3, true, 'a=NaN b=1'])
          s.transaction(() => { s.set('b', 2); s.set('c', 1); s.set('b', 1) })
          assert.equal(heard.at(-1), 'c')
        `,
      },
      {
        label: 'Reverting, at any depth',
        weight: 2,
        code: text`
          s.transaction(() => {
            s.set('a', 1)
            failing(() => { s.set('a', 2); s.transaction(() => s.set('b', 2)) })
            assert.equal(state(), 'a=1')
            s.transaction(() => s.set('c', 3))
            assert.deepEqual(heard, [])
          })
          s.undo()
          failing(() => s.set('b', 9))
          assert.deepEqual([state(), heard.join(), s.redo(), state()], ['', 'ac,ac', true, 'a=1 c=3'])
        `,
      },
      {
        label: 'Undo inside a transaction, and listeners that act',
        code: text`
          s.transaction(() => { assert.throws(() => s.undo(), Error); assert.throws(() => s.redo(), Error) })
          s.listen(names => names.includes('a') && s.has('a') && s.set('b', 1))
          s.transaction(() => s.set('a', 1))
          assert.deepEqual([state(), s.undo(), state(), s.undo(), state()], ['a=1 b=1', true, 'a=1', true, ''])
        `,
      },
    ],
  ),
  reference:
    'Changes are journalled, each level rolls back to its own mark, and the outermost commit reduces the journal to net changes before it notifies.',
}
