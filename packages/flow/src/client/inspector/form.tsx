/** What the form of each type of node is given, and the fields that it is built from. */
import type { FlowNode, FlowNodeOf } from '@dsh-works/core'
import { type ReactNode, useState } from 'react'
import type { FlowDocument } from '../../api.ts'
import { variablesFor } from '../../domain/completion.ts'
import { ParsedField, useCodecs } from '../fields.tsx'
import type { Editor } from '../studio/editor.ts'
import { useInspectorText } from '../text/inspector.ts'
import { CodeField } from './CodeField.tsx'

export interface FormProps<Type extends FlowNode['type'] = FlowNode['type']> {
  node: FlowNodeOf<Type>
  document: FlowDocument
  editor: Editor
  set(change: Partial<FlowNodeOf<Type>>): void
  onOpenFlow(id: string): void
}

type Labelled = keyof ReturnType<typeof useInspectorText>['fields']

/** Each field is named by its key in the node, which is also the key of its label and its hint. */
export function useFields<Type extends FlowNode['type']>({ node, document, set }: FormProps<Type>) {
  const { fields } = useInspectorText()
  const codecs = useCodecs()
  const read = (key: string) => (node as Record<string, unknown>)[key]
  const write = (key: string, value: unknown) => set({ [key]: value } as Partial<FlowNodeOf<Type>>)
  const words = (key: Labelled) => ({ label: fields[key][0], hint: fields[key][1] })

  const code =
    (isTemplate: boolean) =>
    (key: Labelled, options: { rows?: number; placeholder?: string; isRequired?: true } = {}) => (
      <CodeField
        {...words(key)}
        rows={options.rows}
        placeholder={options.placeholder}
        isTemplate={isTemplate}
        variables={() => variablesFor(document.definition, node, key)}
        value={String(read(key) ?? '')}
        onChange={text => write(key, text || (options.isRequired ? '' : undefined))}
      />
    )
  const number = (key: Labelled, [min, max]: [number, number], placeholder = '', isWhole = true) => (
    <ParsedField
      {...words(key)}
      placeholder={placeholder}
      codec={codecs.number(min, max, isWhole)}
      value={read(key) as number | undefined}
      onChange={value => write(key, value)}
    />
  )
  return { template: code(true), expression: code(false), number, words }
}

/** Settings that most nodes leave alone. It starts open when one of them is in use. */
export function More({ title, isUsed, children }: { title: string; isUsed: unknown; children: ReactNode }) {
  const [startsOpen] = useState(Boolean(isUsed))
  return (
    <details className="dwf-more" open={startsOpen}>
      <summary>{title}</summary>
      <div className="dw-stack">{children}</div>
    </details>
  )
}
