/** Jev's tarball, alone in a fresh home. */
import { expect } from 'vitest'
import { expectText, openPage } from '../support/browser.ts'
import { jevOf } from '../support/jev.ts'
import { describeInstalledAlone } from '../support/plugin-check.ts'

describeInstalledAlone('jev', {
  expectUi: async page => expectText(await openPage(page, 'Jev')).toContain('All twelve features are off'),
  storeData: dsh => jevOf(dsh).update({ features: { testLogs: { mode: 'on' } } }),
  expectData: async dsh => expect((await jevOf(dsh).call('jev.settings/get', {})).features.testLogs.mode).toBe('on'),
})
