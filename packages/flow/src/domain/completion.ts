/** The variables that a field of a node can use, and those that fit what is being typed. */
import type { FlowNode } from '@dsh-works/core'
import type { Part } from './edits.ts'
import { Graph } from './graph.ts'
import { fieldsOf, localsOf, ROUND_VARIABLES } from './ports.ts'

const MAX_SUGGESTIONS = 8

/** Nearest first. */
export function variablesFor(flow: Part, node: FlowNode, field: string): string[] {
  const graph = new Graph(flow)
  const upstream = [...graph.withUpstream(graph.incoming(node.id).map(({ from }) => from))]
  const paths = upstream.flatMap(id => [id, ...(fieldsOf(graph.nodes.get(id)!) ?? []).map(name => `${id}.${name}`)])
  return [...new Set([...localsOf(node.type, field), ...paths, ...ROUND_VARIABLES])]
}

export interface Suggestion {
  variable: string
  /** The whole text once the suggestion is taken, and where the caret then is. */
  text: string
  caret: number
}

/** In a template, only inside `{{ }}` or `{% %}`. */
export function suggest(text: string, caret: number, variables: string[], isTemplate: boolean): Suggestion[] {
  const [before, after] = [text.slice(0, caret), text.slice(caret)]
  const line = before.slice(before.lastIndexOf('\n') + 1).slice(-200)
  const opening = /\{([{%])[^{}]*$/.exec(line)
  const typed = /[\w.]*$/.exec(line)![0]
  const lead = line.slice(0, line.length - typed.length)
  const isInText = (isTemplate ? (opening?.[0] ?? '') : line).split(/['"]/).length % 2 === 0
  if ((isTemplate && !opening) || isInText || variables.includes(typed)) return []
  if (!typed && !/(?:^|\{\{\s*)$/.test(lead)) return []
  const closing = isTemplate && opening![1] === '{' && !/^[^{\n]*\}\}/.test(after) ? ' }}' : ''
  const start = before.slice(0, caret - typed.length) + (isTemplate && lead.endsWith('{{') ? ' ' : '')
  return variables
    .filter(variable => variable.toLowerCase().startsWith(typed.toLowerCase()))
    .slice(0, MAX_SUGGESTIONS)
    .map(variable => {
      const head = start + variable + closing
      return { variable, text: head + after.replace(/^[\w.]+/, ''), caret: head.length }
    })
}
