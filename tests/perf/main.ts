/** `npm run perf -- [SUBJECT…] [--runs N]`: times DSH Works and its peers in one run. Exits 1 when a target is missed. */
import { readdirSync } from 'node:fs'
import { cpus } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import type { Figure } from './measure.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '3' } },
})
const runs = Number(values.runs)
const known = readdirSync(join(import.meta.dirname, 'subjects')).map(file => file.replace(/\.ts$/, ''))
if (positionals.some(name => !known.includes(name)) || !Number.isInteger(runs) || runs < 1) {
  console.error(`Usage: npm run perf -- [${known.join('|')}]… [--runs N]`)
  process.exit(2)
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}; medians of ${runs}`)
for (const subject of positionals.length > 0 ? positionals : known) {
  const { measure } = await import(`./subjects/${subject}.ts`)
  console.log(`\n${subject}`)
  for await (const { name, value, target } of measure(runs) as AsyncIterable<Figure>) {
    console.log(`  ${name}: ${value}${target ? ` (target ${target.text}: ${target.isMet ? 'met' : 'MISSED'})` : ''}`)
    if (target && !target.isMet) process.exitCode = 1
  }
}
