import { expect } from 'vitest'
import { expectText } from '../support/browser.ts'
import { openTester, testerOf } from '../support/model-tester.ts'
import { describeInstalledAlone } from '../support/plugin-check.ts'

describeInstalledAlone('model-tester', {
  expectUi: async page => expectText(await openTester(page)).toContain('Test all (8)'),
  storeData: async dsh => void (await testerOf(dsh).test(['gateway/alpha'])),
  async expectData(dsh) {
    const history = await testerOf(dsh).call('modelTester/history', { provider: 'gateway', model: 'alpha' })
    expect(history).toMatchObject([{ available: true }])
  },
})
