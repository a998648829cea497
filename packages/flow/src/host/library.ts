/** Flows on their way into and out of the store: files, agents' drafts and templates, each with its subflows. */
import { isDeepStrictEqual } from 'node:util'
import { FlowBundle, type FlowDefinition, parseOrRefuse, WorksError } from '@dsh-works/core'
import type { FlowFile, FlowVersion } from '../api.ts'
import { gather, keyedByName, withSubflowKeys } from '../domain/bundle.ts'
import { commandKeys, type FlowStore } from './flow-store.ts'

export async function readFlowFile({ filename, text }: FlowFile): Promise<FlowBundle> {
  const { readDocument } = await import('@dsh-works/kit/documents/read')
  return parseOrRefuse(FlowBundle, readDocument(text, filename), filename)
}

/** With every stored flow that it runs. */
export const bundleOf = (flows: FlowStore, flow: FlowBundle): FlowBundle =>
  gather(flow, key => flows.find(key)?.definition)

export const fileOf = (flows: FlowStore, id: string): FlowBundle =>
  keyedByName(bundleOf(flows, flows.get(id).definition))

interface Arrival {
  origin: FlowVersion['origin']
  /** The flow that gets this as its next version. Nothing that was authorised or pinned in it carries over. */
  over?: string
  allowCommands?: boolean
  cwd?: string
}

/** Each subflow becomes a flow of its own, unless the very same one is stored already. */
export function addBundle(flows: FlowStore, bundle: FlowBundle, arrival: Arrival): FlowVersion {
  const { origin, over, allowCommands, cwd } = arrival
  const replaced = over === undefined ? undefined : flows.get(over)
  const { subflows = {}, ...top } = gather(bundle, () => undefined)
  const ids = new Map<string, string>()
  const documentOf = (definition: FlowDefinition) => ({
    definition,
    authorised: allowCommands ? commandKeys(definition) : [],
    pins: {},
  })

  function idOf(key: string, trail: string[]): string {
    if (!Object.hasOwn(subflows, key)) return flows.find(key)?.id ?? key
    if (trail.includes(key)) {
      throw new WorksError('invalid', `The flows run each other in a cycle: ${[...trail, key].join(' → ')}.`)
    }
    if (!ids.has(key)) {
      const document = documentOf(withSubflowKeys(subflows[key]!, next => idOf(next, [...trail, key])))
      const isSame = ({ id, name }: FlowVersion) => {
        if (name !== document.definition.name) return false
        const { definition, authorised } = flows.get(id)
        // Sharing a flow whose commands are on would turn them on for a file that nobody has read.
        return isDeepStrictEqual([definition, authorised], [document.definition, document.authorised])
      }
      ids.set(key, (flows.list().find(isSame) ?? flows.save(document, { origin, cwd })).id)
    }
    return ids.get(key)!
  }

  return flows.save(documentOf(withSubflowKeys(top, key => idOf(key, []))), { over: replaced, origin, cwd })
}
