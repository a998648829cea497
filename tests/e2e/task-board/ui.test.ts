import { existsSync, readFileSync } from 'node:fs'
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest'
import { button, composerOf, expectText, expectTexts, openPage, startBrowser, tab } from '../support/browser.ts'
import { startDsh, unsandboxedFolder } from '../support/host.ts'
import { boardOf, folderIn, latestRequest, obedientAgent, PNG, repositoryIn } from '../support/task-board.ts'

let dsh, board, browser
beforeAll(async () => {
  ;[dsh, browser] = await Promise.all([startDsh(['task-board'], obedientAgent), startBrowser()])
  board = boardOf(dsh)
})
afterAll(() => Promise.all([browser.close(), dsh.close()]))
afterEach(() => board.clear())

async function openBoard(options = {}, title = 'Task Board') {
  const page = await browser.open(dsh, options)
  return { page, view: await openPage(page, title) }
}
const column = (view, name) => view.getByRole('region', { name, exact: true })
const titlesIn = (view, name) => expectTexts(column(view, name).locator('.dwt-card-title'))
const field = (within, label) => within.getByLabel(label, { exact: true })
const manual = (title, fields = {}) => board.call('create', { kind: 'manual', title, ...fields })

it('goes from a new task to a merge: set-up, a failing check, a line comment, a restart and a second round', async () => {
  const repo = repositoryIn(dsh.folder, {
    '.gitignore': 'node_modules\n',
    'package.json': JSON.stringify({ private: true, dependencies: { shout: 'file:vendor/shout' } }),
    'vendor/shout/package.json': JSON.stringify({ name: 'shout', version: '1.0.0' }),
    'vendor/shout/index.js': 'module.exports = text => text.toUpperCase()\n',
    'greet.js': "module.exports = name => 'hi ' + name\n",
    'test.js': "require('node:assert').match(require('./greet')('ada'), /^HELLO ADA/)\n",
  })
  // The page keeps asking while DSH is down, and gets 404 while it boots.
  const { page, view } = await openBoard({ expectedErrors: /ERR_|WebSocket|Failed to fetch|status of 404/ })
  await button(view, 'New Task').click()
  const form = view.getByRole('dialog', { name: 'New Task' })
  await field(form, 'Title').fill('Greet loudly')
  await field(form, 'Requirements').fill(
    [
      'RUN sed -i.bak s/hi/hello/ greet.js && rm greet.js.bak',
      `ON The check failed: RUN echo "module.exports = name => require('shout')('hello ' + name)" > greet.js`,
      `ON exclamation mark, please: RUN echo "module.exports = name => require('shout')('hello ' + name + '!')" > greet.js`,
    ].join('\n'),
  )
  await field(form, 'Acceptance criteria').fill('- Uses shout\n- Sounds glad')
  await field(form, 'Working directory').fill(repo.path)
  await form.getByLabel('Use its own worktree and branch').waitFor()
  await button(form, 'Repository settings').click()
  const settings = view.getByRole('dialog', { name: 'Repository settings' })
  // The cache lies where the sandbox lets no command write.
  await field(settings, 'Set-up command').fill(
    `npm install --offline --install-links --no-audit --no-update-notifier --cache ${unsandboxedFolder()}`,
  )
  await field(settings, 'Check command').fill('node test.js')
  await button(settings, 'Save').click()
  await expectText(form).toContain('node test.js')
  await button(form, 'Create and start').click()

  await form.waitFor({ state: 'detached' })
  const card = await board.settled((await board.call('list')).items[0])
  await expectText(column(view, 'Pending Review')).toMatch(/Greet loudly\s+Check passed/)
  await expectText(page.locator('.dw-nav-count')).toBe('1')
  await button(view, 'Greet loudly').click()
  await expectTexts(view.locator('.dwt-file > summary code')).toEqual(['greet.js'])
  await field(view, 'Uses shout').check()
  await button(view, 'Comment on line 1').click()
  await page.keyboard.type('an exclamation mark, please')

  await dsh.stop('SIGKILL')
  await dsh.start()
  await page.reload()
  await composerOf(page).waitFor()
  await openPage(page, 'Task Board')
  await button(view, 'Reject with 1 comment').click()
  await board.until(card, ({ rounds, status }) => rounds === 2 && status !== 'running')
  await expectText(view.locator('.dwt-diff')).toContain("name + '!'")
  const last = board.requests(card).at(-1)
  expect(latestRequest(last).text).toContain(
    "On greet.js, line 1:\n\n```\nmodule.exports = name => require('shout')('hello ' + name)\n```\n\nan exclamation mark, please",
  )
  expect(latestRequest(last).text).toContain('not accepted these criteria yet:\n\n- Sounds glad')
  expect(last.step).toBe(5)

  await tab(view, 'Rounds').click()
  await expectTexts(view.locator('.dwt-round .dwt-fold .dw-badge')).toEqual([
    'Check passed',
    'Check failed',
    'Check passed',
  ])
  expect(repo.read('greet.js')).toContain('hi ')
  await button(view, 'Approve and merge').click()
  await tab(view, 'Activity').click()
  await expectText(view).toContain('Worktree removed')
  expect([repo.read('greet.js'), repo.git('status', '--porcelain'), existsSync(card.branch.path)]).toEqual([
    "module.exports = name => require('shout')('hello ' + name + '!')\n",
    '',
    false,
  ])

  await button(view, 'Open session').click()
  await expectText(page.locator('[data-slot="conversation.view"]')).toContain('an exclamation mark, please')
})

it('makes only legal moves by drag and by key, says why it refuses, and shows them in another tab', async () => {
  await manual('By hand')
  await board.create(folderIn(dsh.folder), 'Hello', { title: '<b>For</b> an agent' })
  const { page, view } = await openBoard()
  const other = await openBoard({ locale: 'zh-CN' }, '任务看板')
  const card = title => view.getByRole('article').filter({ hasText: title })

  await card('By hand').dragTo(column(view, 'Pending Review'))
  await titlesIn(view, 'Pending Review').toEqual(['By hand'])
  await page.keyboard.press('Shift+ArrowRight')
  await titlesIn(view, 'Completed').toEqual(['By hand'])
  await titlesIn(other.view, '已完成').toEqual(['By hand'])

  await card('an agent').dragTo(column(view, 'Completed'))
  await expectText(view.locator('.dw-toast')).toContain('Only work that is pending review')
  await button(view, 'By hand').press('ArrowLeft')
  await page.keyboard.press('3')
  await expectText(view.locator('.dw-toast')).toContain('nothing to review')
  await page.keyboard.press('2')
  await titlesIn(other.view, '待审核').toEqual(['<b>For</b> an agent'])

  await field(other.view, '搜索卡片').fill('HAND')
  await expectTexts(other.view.locator('.dwt-card-title')).toEqual(['By hand'])
  await field(view, 'Show').selectOption('attention')
  await expectTexts(view.locator('.dwt-card-title')).toEqual(['<b>For</b> an agent'])
})

it('takes pasted and dropped images, shrinks a large one, warns of a blind model and keeps a closed draft', async () => {
  const first = await manual('Goes first')
  const { page, view } = await openBoard()
  await button(view, 'New Task').click()
  const form = view.getByRole('dialog')
  await page.keyboard.type('With pictures')
  await field(form, 'Title').evaluate(async (input, png) => {
    const transfer = (...files) => {
      const data = new DataTransfer()
      for (const file of files) data.items.add(file)
      return data
    }
    const canvas = new OffscreenCanvas(3000, 300)
    canvas.getContext('2d').fillRect(0, 0, 9, 9)
    const wide = new File([await canvas.convertToBlob()], 'wide.png', { type: 'image/png' })
    const dot = new File([Uint8Array.from(atob(png), each => each.charCodeAt(0))], 'dot.png', { type: 'image/png' })
    const options = { bubbles: true, cancelable: true }
    input.dispatchEvent(new ClipboardEvent('paste', { ...options, clipboardData: transfer(wide) }))
    input.dispatchEvent(
      new DragEvent('drop', { ...options, dataTransfer: transfer(dot, new File(['x'], 'notes.pdf')) }),
    )
  }, PNG)
  await expect.poll(() => form.getByAltText('wide.png').evaluate(image => image.naturalWidth)).toBe(2000)
  await expectText(form).toMatch(/not notes\.pdf.*cannot see images/s)

  await page.keyboard.press('Escape')
  await button(view, 'New Task').click()
  await button(form, 'Add a card').click()
  await button(form, `#${first.id} Goes first`).click()
  await button(form, 'Create only').click()
  await expectText(column(view, 'Initialized')).toMatch(new RegExp(`With pictures\\s+After #${first.id}`))
  expect((await board.call('list')).items[1]).toMatchObject({ queued: false, images: [{}, {}], dependsOn: [first.id] })
  await button(view, 'New Task').click()
  expect(await field(form, 'Title').inputValue()).toBe('')
})

it('leads from a waiting card to its session, where an approval lets it go on', async () => {
  const { page, view } = await openBoard()
  const ask = {
    command: 'true',
    description: 'Try',
    sandbox_permissions: 'danger-full-access',
    justification: 'Needs the cache',
  }
  const card = await board.start(folderIn(dsh.folder), `CALL bash ${JSON.stringify(ask)}`)
  await expectText(column(view, 'Running')).toMatch(/Needs your approval.*Needs the cache/s)
  await button(view, 'Change things').click()
  await button(view, 'Open session').click()
  await button(page, /^Allow once/).click()
  expect((await board.settled(card)).status).toBe('review')
  await expectText(page.locator('[data-slot="conversation.view"]')).toContain('Done after 1 step')
})

it('edits, shows a conflict, names the work that a deletion destroys, and imports what it exported', async () => {
  const repo = repositoryIn(dsh.folder)
  const card = await board.run(repo, 'RUN echo agent > a.txt')
  repo.commit({ 'a.txt': 'user\n' })
  const { page, view } = await openBoard()
  await button(view, 'Export').click()
  const [download] = await Promise.all([page.waitForEvent('download'), view.getByRole('menuitem').click()])

  await button(view, 'Change things').click()
  await button(view, 'Edit').click()
  await field(view, 'Title').fill('Renamed')
  await button(view, 'Save').click()
  await expectText(view.getByRole('heading', { level: 1 })).toBe(`#${card.id} Renamed`)
  await button(view, 'Approve and merge').click()
  await button(view, 'Have the agent resolve it').waitFor()
  await button(view, 'Delete').click()
  await expectText(view.getByRole('dialog')).toContain(`1 commit on ${card.branch.name}`)
  await button(view, 'Delete with its work').click()
  await expectText(view).toContain('No tasks yet')

  await button(view, 'Import').click()
  const buffer = readFileSync(await download.path())
  await view.locator('input[type=file]').setInputFiles({ name: 'board.json', mimeType: 'application/json', buffer })
  await expectText(view.getByRole('dialog')).toContain('1 card will be added')
  await button(view.getByRole('dialog'), 'Import').click()
  await titlesIn(view, 'Failed').toEqual(['Change things'])
})
