/** Bench's API on whichever host a command uses. */
import type { BenchApi } from '@dsh-works/bench/api'
import { type Client, createClient } from '@dsh-works/kit'
import { type HostChoice, withHost } from '../host.ts'

export type Bench = Client<BenchApi>

export const withBench = (choice: HostChoice, work: (bench: Bench) => Promise<void>) =>
  withHost({ plugins: ['bench', 'flow'], ...choice }, transport => work(createClient<BenchApi>(transport)))
