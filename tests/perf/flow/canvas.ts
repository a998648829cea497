/** Drags a node in Chromium while the flow under it runs on real DSH, and records the time between frames. */
import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { chromium } from 'playwright-core'
import { chromiumPath, composerOf, openPage, skipFirstRun } from '../../e2e/support/browser.ts'
import { flowOf, flowsOf } from '../../e2e/support/flow.ts'
import { startDsh } from '../../e2e/support/host.ts'
import { range } from './shapes.ts'

const CHAINS = 10
const MOVES = 240
const WAIT_MS = 120_000

export async function dragFrames(size: number) {
  const dsh = await startDsh(['flow'], () => ({ text: 'word '.repeat(160), tokensPerSecond: 20, tokensPerChunk: 4 }))
  const browser = await chromium.launch({ executablePath: chromiumPath(), args: ['--disable-gpu'] })
  try {
    const flows = flowsOf(dsh)
    const nodes = Object.fromEntries(range(size).map(index => [`n${index}`, `Step ${index}`]))
    const edges = range(size - CHAINS).map(index => `n${index}>n${index + CHAINS}`)
    const { id } = await flows.call('flow/put', { definition: flowOf(nodes, edges.join(' '), { name: 'Large' }) })
    await skipFirstRun(dsh)
    const page = await browser.newPage({ locale: 'en-US', viewport: { width: 1440, height: 900 } })
    page.setDefaultTimeout(WAIT_MS)
    await page.goto(dsh.url)
    await composerOf(page).waitFor()
    await (await openPage(page, 'Flow')).getByText('Large').click()
    // With every node in view.
    await page.getByRole('button', { name: 'Fit to view' }).click()
    await page.waitForFunction(count => document.querySelectorAll('.dwf-node').length === count, size)
    const run = await flows.call('flow/run', { id })
    await page.locator('.dwf-node[data-status="done"]').first().waitFor()

    const session = await page.context().newCDPSession(page)
    await session.send('Performance.enable')
    const scriptSeconds = async () =>
      (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ScriptDuration').value
    const dragged = page.locator(`[data-id="n${size / 2}"]`)
    const { x, y } = await dragged.boundingBox()
    await dragged.hover()
    await page.mouse.down()
    const scriptAtStart = await scriptSeconds()
    const times = await page.evaluateHandle(() => {
      const seen = []
      const tick = time => (seen.push(time), requestAnimationFrame(tick))
      requestAnimationFrame(tick)
      return seen
    })
    await page.mouse.move(x + 300, y + 200, { steps: MOVES })
    const ticks = await times.jsonValue()
    const scriptMs = (((await scriptSeconds()) - scriptAtStart) * 1000) / MOVES
    assert.ok((await dragged.boundingBox()).x > x + 200)
    assert.equal((await flows.call('flow.runs/get', { id: run.id })).status, 'running')
    return { frames: ticks.slice(1).map((time, index) => time - ticks[index]), scriptMs }
  } finally {
    await browser.close()
    await dsh.stop()
    await dsh.model.close()
    rmSync(dsh.folder, { recursive: true, force: true })
  }
}
