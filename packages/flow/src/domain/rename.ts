/** Gives nodes new ids, and rewrites the edges, prompts and expressions that refer to them. */
import type { Part } from './edits.ts'
import { replaceVariables } from './expression.ts'
import { mapSources } from './nodes/index.ts'
import { localsOf } from './ports.ts'

/** Text that cannot be parsed is left as it is; the checks go on pointing at it. */
export function renameNodes({ nodes, edges }: Part, names: ReadonlyMap<string, string>): Part {
  const renamed = (id: string) => names.get(id) ?? id
  return {
    nodes: nodes.map(node =>
      mapSources({ ...node, id: renamed(node.id) }, ({ field, text, variables }) => {
        try {
          const uses = variables().filter(({ name }) => !localsOf(node.type, field).includes(name))
          return replaceVariables(text, uses, names)
        } catch {
          return text
        }
      }),
    ),
    edges: edges.map(edge => ({ ...edge, from: renamed(edge.from), to: renamed(edge.to) })),
  }
}
