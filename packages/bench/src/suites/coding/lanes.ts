import type { BenchmarkCase } from '@dsh-works/core'
import { checker, PROMISE_TOOLS } from '../checker.ts'
import { text } from '../parts.ts'

export const lanes: BenchmarkCase = {
  id: 'lanes',
  title: 'Schedule tasks in lanes under one limit',
  prompt: 'Implement `createLanes` in src/lanes.mjs as SPEC.md describes. Use no packages and no timers.',
  agent: {
    files: {
      'SPEC.md': text`
        # createLanes(limit)

        Returns { run, idle }. The limit is a whole number of at least 1.

        ## run(lane, task, signal)

        Calls task() in its turn and returns a promise of its outcome. A task returns a value or a promise, or throws.
        It counts as running until that outcome is known. A lane is any string. The AbortSignal is optional.

        - At most limit tasks run at once, and at most one in each lane.
        - Whenever there is room, the task that has waited longest among those whose lane is free starts. A task that is
          waiting for its lane takes no room and holds up no other lane.
        - A failure affects only that task's own promise.
        - If the signal is aborted before the task starts, the promise rejects with the signal's reason without waiting for
          the task's turn, and the task is never called. An abort has no effect on a task that has started.
        - Signals are long-lived: no listener stays on one after its task has started.

        ## idle()

        Returns a promise that resolves as soon as no task is running or waiting, counting tasks added after the call.
        It never rejects.
      `,
      'src/lanes.mjs': text`
        export function createLanes(limit) {
          throw new Error('not implemented')
        }
      `,
    },
  },
  ...checker(
    text`
      import { getEventListeners } from 'node:events'
      ${PROMISE_TOOLS}
      const { createLanes } = await load('src/lanes.mjs')
      const lanes = createLanes(2)
      const started = []
      const tasks = {}
      const outcomes = {}
      // The first letter of a task's name is its lane.
      async function add(names, signal) {
        for (const name of names.split(' ')) {
          tasks[name] = deferred()
          const task = () => (started.push(name), tasks[name].promise)
          lanes.run(name[0], task, signal).then(value => (outcomes[name] = value), error => (outcomes[name] = 'failed: ' + error))
        }
        await settle()
      }
      async function end(name, how = 'resolve') {
        tasks[name][how](name)
        await settle()
      }
    `,
    [
      {
        label: 'The longest-waiting task with a free lane starts',
        weight: 3,
        code: text`
          await add('a1 a2 b1 c1 b2 a3')
          assert.equal(started.join(' '), 'a1 b1')
          for (const name of ['a1', 'b1', 'a2', 'c1']) await end(name)
          assert.equal(started.join(' '), 'a1 b1 a2 c1 b2 a3')
          assert.equal(outcomes.a2, 'a2')
        `,
      },
      {
        label: 'Failures, plain values and odd lane names',
        code: text`
          await add('a1 a2')
          await end('a1', 'reject')
          assert.deepEqual([outcomes, started], [{ a1: 'failed: a1' }, ['a1', 'a2']])
          await assert.rejects(lanes.run('constructor', () => { throw new Error('at once') }), { message: 'at once' })
          assert.equal(await lanes.run('constructor', () => 7), 7)
          const many = Array.from({ length: 8000 }, (_, n) => lanes.run('a', () => n))
          await end('a2')
          assert.equal((await Promise.all(many)).at(-1), 7999)
        `,
      },
      {
        label: 'Aborting',
        weight: 2,
        code: text`
          const controller = new AbortController()
          await add('a1 a2', controller.signal)
          await add('a3')
          controller.abort('stop')
          await add('a4 b1', controller.signal)
          assert.deepEqual(outcomes, { a2: 'failed: stop', a4: 'failed: stop', b1: 'failed: stop' })
          assert.deepEqual(started, ['a1'])
          await end('a1')
          assert.deepEqual([outcomes.a1, started], ['a1', ['a1', 'a3']])
        `,
      },
      {
        label: 'No listener is left behind',
        code: text`
          const { signal } = new AbortController()
          await add('a1 a2', signal)
          await end('a1')
          assert.deepEqual([started, getEventListeners(signal, 'abort')], [['a1', 'a2'], []])
        `,
      },
      {
        label: 'idle()',
        code: text`
          await lanes.idle()
          await add('a1')
          let idle = 0
          lanes.idle().then(() => idle++)
          lanes.idle().then(() => idle++)
          await add('a2')
          await end('a1')
          assert.equal(idle, 0)
          await end('a2', 'reject')
          assert.equal(idle, 2)
        `,
      },
    ],
  ),
  reference:
    'One waiting list in order of arrival is scanned for a free lane whenever there is room. Aborts remove waiting tasks, and listeners go at the start.',
}
