/** Shows what a file would become, and lets its columns be assigned differently, before it is stored. */
import { Button, Dialog, Failure, Loaded, Notice, TextField, useToast } from '@dsh-works/kit/client'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useId, useState } from 'react'
import type { FieldMapping, ImportPreview, SuiteFile } from '../../api.ts'
import { useAction, useCall } from '../hooks.ts'
import { useSuiteText } from '../text/suites.ts'
import { useExpectations } from './CaseDetails.tsx'
import { MappingFields } from './MappingFields.tsx'

function Preview({ preview: { problem, warnings, sample, suite } }: { preview: ImportPreview }) {
  const t = useSuiteText()
  const expected = useExpectations()
  return (
    <>
      {problem && <Notice tone="error">{problem}</Notice>}
      {warnings.length > 0 && (
        <Notice tone="warning">
          {warnings.map((warning, index) => (
            <p key={index}>{warning}</p>
          ))}
        </Notice>
      )}
      {suite && (
        <table className="dwb-table dwb-preview">
          <caption>{t.previewOf(sample.length, suite.cases)}</caption>
          <thead>
            <tr>
              <th>{t.fields.id}</th>
              <th>{t.prompt}</th>
              <th>{t.checks}</th>
            </tr>
          </thead>
          <tbody>
            {sample.map(item => (
              <tr key={item.id}>
                <td>{item.id}</td>
                <td>
                  <pre>
                    {item.system && <small>{`${t.system}: ${item.system}\n`}</small>}
                    {item.prompt}
                  </pre>
                </td>
                <td>
                  <pre>{expected(item)}</pre>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  )
}

interface ImportDialogProps {
  file: Pick<SuiteFile, 'filename' | 'text'>
  onImported(suiteId: string): void
  onClose(): void
}

export function ImportDialog({ file, onImported, onClose }: ImportDialogProps) {
  const t = useSuiteText()
  const call = useCall()
  const toast = useToast()
  const [name, setName] = useState('')
  const [mapping, setMapping] = useState<FieldMapping>()
  // The dialog's id stands for the file in the key, which is hashed on every render.
  const query = useQuery({
    queryKey: [null, useId(), mapping],
    queryFn: ({ signal }) => call('benchmark.suites/preview', { ...file, mapping }, signal),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  })
  const action = useAction('benchmark.suites/import', ({ suite }) => {
    toast({ text: t.importedCases(suite.name, suite.cases) })
    onImported(suite.id)
    onClose()
  })
  const confirm = (
    <Button
      variant="primary"
      disabled={!query.data?.suite || query.isPlaceholderData}
      busy={action.isPending}
      onClick={() => action.mutate({ ...file, mapping, name: name.trim() || undefined })}
    >
      {t.import}
    </Button>
  )
  return (
    <Dialog title={t.importTitle(file.filename)} size="large" onClose={onClose} actions={confirm}>
      <Failure error={action.error} />
      <Loaded query={query}>
        {preview => (
          <>
            <div className="dwb-fields">
              <TextField
                label={t.name}
                placeholder={preview.suite?.name}
                maxLength={200}
                value={name}
                onChange={setName}
              />
              {preview.table && (
                <MappingFields
                  columns={preview.table.columns}
                  mapping={mapping ?? preview.table.mapping}
                  onChange={setMapping}
                />
              )}
            </div>
            <Preview preview={preview} />
          </>
        )}
      </Loaded>
    </Dialog>
  )
}
