/** The settings of a Command, and the place where a person authorises one. */
import { Button, IconButton, Notice, TextArea } from '@dsh-works/kit/client'
import { variablesFor } from '../../domain/completion.ts'
import { authorise, freeId, isCommandOff } from '../../domain/edits.ts'
import { ParsedField } from '../fields.tsx'
import { useInspectorText } from '../text/inspector.ts'
import { CodeField } from './CodeField.tsx'
import { type FormProps, useFields } from './form.tsx'

export function CommandForm(props: FormProps<'command'>) {
  const { node, document, editor, set } = props
  const t = useInspectorText()
  const { template, words } = useFields(props)
  const variables = Object.entries(node.env ?? {})
  const setVariables = (next: [string, string][]) =>
    set({ env: next.length > 0 ? Object.fromEntries(next) : undefined })
  const nameOf = (index: number) => (name: string) => {
    if (/^[A-Za-z_]\w{0,99}$/.test(name) && !variables.some(([other], at) => at !== index && other === name))
      return name
    throw new Error(t.badVariable)
  }
  return (
    <>
      <div className="dwf-mono">
        <TextArea
          {...words('command')}
          placeholder="npm test"
          value={node.command}
          onChange={command => set({ command })}
        />
      </div>
      {variables.map(([name, text], index) => (
        <div key={index} className="dwf-group">
          <div className="dwf-pair">
            <ParsedField
              label={t.variable}
              codec={{ write: String, read: nameOf(index) }}
              value={name}
              onChange={next => setVariables(variables.with(index, [next, text]))}
            />
            <IconButton
              icon="trash"
              label={t.remove(name)}
              onClick={() => setVariables(variables.toSpliced(index, 1))}
            />
          </div>
          <CodeField
            label={t.variableValue}
            isTemplate
            variables={() => variablesFor(document.definition, node, 'env')}
            value={text}
            onChange={next => setVariables(variables.with(index, [name, next]))}
          />
        </div>
      ))}
      <Button
        small
        icon="plus"
        onClick={() => setVariables([...variables, [freeId('VALUE', new Set(Object.keys(node.env ?? {}))), '']])}
      >
        {t.addVariable}
      </Button>
      {template('stdin', { rows: 2 })}
      {isCommandOff(document, node) && (
        <Notice tone="warning">
          <div className="dw-stack">
            {t.commandOff}
            <Button small onClick={() => editor.edit(now => authorise(now, node))}>
              {t.authorise}
            </Button>
          </div>
        </Notice>
      )}
    </>
  )
}
