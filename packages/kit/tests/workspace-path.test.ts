import { expect, it } from 'vitest'
import { workspacePath } from '../src/host/sessions/workspace-path.ts'

it('gives each workspace a path of its own, and 2,048 of them one name with "-" for "/"', () => {
  const paths = Array.from({ length: 4_096 }, (_, serial) => workspacePath('s', serial))
  expect(new Set(paths).size).toBe(4_096)
  expect(new Set(paths.map(path => path.replaceAll('/', '-'))).size).toBe(2)
})
