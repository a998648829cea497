/** Shows what a file would become, asks for the files that it names, and lets its columns be assigned, before it is stored. */
import { BENCH_LIMITS } from '@dsh-works/core'
import { decodeFile } from '@dsh-works/kit'
import {
  Button,
  Checkbox,
  Dialog,
  Failure,
  Loaded,
  Notice,
  SelectField,
  TextField,
  useToast,
} from '@dsh-works/kit/client'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useId, useState } from 'react'
import type { FieldMapping, ImportPreview } from '../../api.ts'
import { supplySiblings } from '../../domain/import/supply.ts'
import { useAction, useCall, useSettled } from '../hooks.ts'
import { useSuiteText } from '../text/suites.ts'
import { useExpectations } from './CaseDetails.tsx'
import { FilePicker } from './FilePicker.tsx'
import { MappingFields } from './MappingFields.tsx'
import { candidatesIn, findPicked, type Picked } from './picked.ts'

function Preview({ preview: { problem, missing, warnings, sample, suite } }: { preview: ImportPreview }) {
  const t = useSuiteText()
  const expected = useExpectations()
  return (
    <>
      {missing ? (
        <Notice tone="warning">
          <p>{t.missingFiles}</p>
          <ul className="dwb-missing">
            {missing.map(path => (
              <li key={path}>{path}</li>
            ))}
          </ul>
        </Notice>
      ) : (
        problem && <Notice tone="error">{problem}</Notice>
      )}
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
                    {item.history && <small>{`${t.history}: ${item.history.length}\n`}</small>}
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

interface Choices {
  main: string | undefined
  mapping?: FieldMapping
  partial?: boolean
}

/** Gives the file with the siblings that it names, read from those at hand, and its preview. */
function usePreview(picked: Picked, added: { files: Picked; version: number }, choices: Choices) {
  const t = useSuiteText()
  const call = useCall()
  const settled = useSettled(choices)
  const { main, mapping, partial } = settled
  // The dialog's id stands for the files in the key, which is hashed on every render.
  const query = useQuery({
    queryKey: [null, useId(), added.version, settled],
    async queryFn({ signal }) {
      if (main === undefined) throw new Error(t.nothingToImport)
      let bytes = 0
      async function read([path, file]: [string, File]): Promise<[string, string]> {
        if ((bytes += file.size) > BENCH_LIMITS.fileBytes)
          throw new Error(t.tooLarge(path, BENCH_LIMITS.fileBytes / 2 ** 20))
        return [path, decodeFile(new Uint8Array(await file.arrayBuffer()), path)]
      }
      const file = picked.get(main)!
      const [filename, text] = await read([file.name, file])
      return supplySiblings(
        { filename, text, mapping, partial },
        sent => call('benchmark.suites/preview', sent, signal),
        wanted => Promise.all(findPicked(picked, added.files, main, wanted).map(read)),
      )
    },
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  })
  return { query, isCurrent: settled === choices && !query.isPlaceholderData }
}

interface ImportDialogProps {
  picked: Picked
  onImported(suiteId: string): void
  onClose(): void
}

export function ImportDialog({ picked, onImported, onClose }: ImportDialogProps) {
  const t = useSuiteText()
  const toast = useToast()
  const [candidates] = useState(() => candidatesIn(picked))
  const [name, setName] = useState('')
  const [choices, choose] = useState<Choices>({ main: candidates[0] })
  const [added, setAdded] = useState({ files: new Map() as Picked, version: 0 })
  const { query, isCurrent } = usePreview(picked, added, choices)
  const action = useAction('benchmark.suites/import', ({ suite }) => {
    toast({ text: t.importedCases(suite.name, suite.cases) })
    onImported(suite.id)
    onClose()
  })
  const confirm = (
    <Button
      variant="primary"
      disabled={!query.data?.preview.suite || !isCurrent}
      busy={action.isPending}
      onClick={() => action.mutate({ ...query.data!.file, name: name.trim() || undefined })}
    >
      {t.import}
    </Button>
  )
  return (
    <Dialog
      title={t.importTitle(choices.main?.replace(/.*\//, '') ?? '')}
      size="large"
      onClose={onClose}
      actions={confirm}
    >
      <Failure error={action.error} />
      {candidates.length > 1 && (
        <SelectField
          label={t.mainFile}
          options={candidates.map(id => ({ id, name: id }))}
          value={choices.main!}
          onChange={main => choose({ main })}
        />
      )}
      <Loaded query={query}>
        {({ preview }) => (
          <>
            {!preview.missing && (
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
                    table={preview.table}
                    mapping={choices.mapping ?? preview.table.mapping ?? {}}
                    onChange={mapping => choose({ ...choices, mapping })}
                  />
                )}
              </div>
            )}
            {Boolean(preview.partialCases) && (
              <Checkbox
                label={t.partial(preview.partialCases!)}
                checked={choices.partial === true}
                onChange={partial => choose({ ...choices, partial })}
              />
            )}
            <Preview preview={preview} />
            {preview.missing && (
              <FilePicker
                label={t.addFiles}
                hint={t.addFilesHint}
                onPick={more =>
                  setAdded(({ files, version }) => ({ files: new Map([...files, ...more]), version: version + 1 }))
                }
              />
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  )
}
