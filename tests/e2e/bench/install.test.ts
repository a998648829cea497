import { expect } from 'vitest'
import { benchOf, numberCases, suiteFile } from '../support/bench.ts'
import { expectText, openPage } from '../support/browser.ts'
import { describeInstalledAlone } from '../support/plugin-check.ts'

describeInstalledAlone('bench', {
  async expectUi(page) {
    await expectText(await openPage(page, 'Bench')).toContain('Quick Smoke')
  },
  async storeData(dsh) {
    await benchOf(dsh).call('benchmark.suites/import', suiteFile(numberCases(2), 'Kept'))
  },
  async expectData(dsh) {
    const suites = await benchOf(dsh).call('benchmark.suites/list', {})
    expect(suites).toContainEqual(expect.objectContaining({ name: 'Kept', cases: 2 }))
  },
})
