/** A list of checks as forms, with what each makes of the sample answer. */
import type { Check, CheckResult } from '@dsh-works/core'
import { Badge, Button, IconButton, Notice, SelectField } from '@dsh-works/kit/client'
import { Folded } from '../../parts.tsx'
import { useEditorText } from '../../text/editor.ts'
import { useResultText } from '../../text/results.ts'
import {
  CHECK_FIELDS,
  type CheckDraft,
  COMMON_FIELDS,
  innerOf,
  NEW_CHECK,
  TEXT_CHECK_FIELDS,
  type Typed,
} from './draft.ts'
import { replaced, TypedFields } from './Fields.tsx'

function Tried({ result }: { result: CheckResult | null }) {
  const t = useEditorText()
  const { marks, found } = useResultText()
  if (!result) return <small>{t.notTried}</small>
  return (
    <>
      {result.found !== undefined && <small className="dw-ellipsis">{`${found}: ${result.found}`}</small>}
      <Badge tone={result.status === 'pass' ? 'success' : 'error'}>{marks[result.status]}</Badge>
    </>
  )
}

interface CheckFormProps {
  check: CheckDraft
  isInner: boolean
  result: CheckResult | null | undefined
  /** With no check, it is removed. */
  onChange(...check: CheckDraft[]): void
}

function CheckForm({ check, isInner, result, onChange }: CheckFormProps) {
  const t = useEditorText()
  const { type, typed, inner } = check
  const place = innerOf(type)
  const types = Object.keys(isInner ? TEXT_CHECK_FIELDS : CHECK_FIELDS).filter(
    id => id !== 'unsupported' || id === type,
  ) as Check['type'][]
  const fields = { typed, onChange: (next: Typed) => onChange({ ...check, typed: next }) }
  const settings = [typed.negate && t.fields.negate, typed.weight && `${t.fields.weight} ${typed.weight}`, typed.label]
  return (
    <li className="dwb-card dw-stack">
      <div className="dwb-item-head">
        <SelectField
          label={t.checkType}
          options={types.map(id => ({ id, name: t.types[id] }))}
          value={type}
          onChange={next => onChange({ ...check, type: next as Check['type'] })}
        />
        <output>{result !== undefined && <Tried result={result} />}</output>
        <IconButton icon="trash" label={t.removeCheck} onClick={() => onChange()} />
      </div>
      {type === 'unsupported' ? (
        <Notice tone="warning">{t.unsupported(typed.value ?? '')}</Notice>
      ) : (
        <TypedFields fields={CHECK_FIELDS[type]} labels={t.fieldsOf[type]} {...fields} />
      )}
      {type === 'command' && <small>{t.commandHint}</small>}
      {place && (
        <CheckList
          title={t.within[type]!}
          isInner
          most={place === 'expect' ? 1 : undefined}
          checks={inner}
          onChange={next => onChange({ ...check, inner: next })}
        />
      )}
      <Folded
        summary={
          <span className="dw-ellipsis dw-muted">{settings.filter(Boolean).join(' · ') || t.checkSettings}</span>
        }
      >
        <TypedFields fields={COMMON_FIELDS} {...fields} />
      </Folded>
    </li>
  )
}

interface CheckListProps {
  title: string
  checks: CheckDraft[]
  isInner?: boolean
  most?: number
  results?: (CheckResult | null)[]
  onChange(checks: CheckDraft[]): void
}

export function CheckList({ title, checks, isInner = false, most = Infinity, results, onChange }: CheckListProps) {
  const t = useEditorText()
  return (
    <fieldset className="dwb-group">
      <legend>{title}</legend>
      <ul className="dw-stack">
        {checks.slice(0, most).map((check, index) => (
          <CheckForm
            key={index}
            check={check}
            isInner={isInner}
            result={results?.[index]}
            onChange={(...next) => onChange(replaced(checks, index, ...next))}
          />
        ))}
      </ul>
      {checks.length < most && (
        <Button small icon="plus" onClick={() => onChange([...checks, NEW_CHECK])}>
          {t.addCheck}
        </Button>
      )}
    </fieldset>
  )
}
