import { expect } from 'vitest'
import { expectText, openPage } from '../support/browser.ts'
import { describeInstalledAlone } from '../support/plugin-check.ts'
import { boardOf } from '../support/task-board.ts'

describeInstalledAlone('task-board', {
  expectUi: async page => expectText(await openPage(page, 'Task Board')).toContain('No tasks yet'),
  storeData: async dsh => void (await boardOf(dsh).call('create', { kind: 'manual', title: 'Kept' })),
  expectData: async dsh => expect((await boardOf(dsh).call('list')).items).toMatchObject([{ title: 'Kept' }]),
})
