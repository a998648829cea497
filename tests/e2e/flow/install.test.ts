import { expect } from 'vitest'
import { expectText, openPage } from '../support/browser.ts'
import { flowOf, flowsOf } from '../support/flow.ts'
import { describeInstalledAlone } from '../support/plugin-check.ts'

describeInstalledAlone('flow', {
  async expectUi(page) {
    await expectText(await openPage(page, 'Flow')).toContain('Review changed files')
  },
  async storeData(dsh) {
    await flowsOf(dsh).call('flow/put', { definition: flowOf({ a: 'kept' }) })
  },
  async expectData(dsh) {
    expect((await flowsOf(dsh).call('flow/get', { id: 'Test' })).definition).toEqual(flowOf({ a: 'kept' }))
  },
})
