/** The stored flows, and the ways to make another. */
import type { FlowNode } from '@dsh-works/core'
import { Button, Failure, Icon, Loaded, SearchField } from '@dsh-works/kit/client'
import { useState } from 'react'
import type { FlowSummary, TemplateId } from '../../api.ts'
import { useAction, useApi } from '../hooks.ts'
import { NODE_TYPES } from '../nodes.ts'
import { When } from '../parts.tsx'
import { useText } from '../text/common.ts'
import { useLibraryText } from '../text/library.ts'
import { ImportButton } from './ImportButton.tsx'

const SEARCH_FROM = 9

const TEMPLATE_SHAPES: Record<TemplateId, FlowNode['type'][]> = {
  review: ['command', 'condition', 'map-agent', 'agent'],
  fix: ['subflow', 'command', 'condition', 'agent'],
  panel: ['input', 'agent', 'merge', 'agent'],
  triage: ['agent', 'condition', 'merge', 'approval'],
}

function Flows({ flows, onOpen }: { flows: FlowSummary[]; onOpen(id: string): void }) {
  const t = useLibraryText()
  const { nodes } = useText()
  const [search, setSearch] = useState('')
  const found = flows.filter(({ name, description = '' }) =>
    `${name} ${description}`.toLowerCase().includes(search.toLowerCase()),
  )
  if (flows.length === 0) return <p className="dwf-blank">{t.noFlows}</p>
  return (
    <>
      {flows.length >= SEARCH_FROM && <SearchField label={t.search} onSearch={setSearch} />}
      {found.length === 0 && <p className="dwf-blank">{t.noMatch}</p>}
      <ul className="dwf-cards" aria-label={t.yourFlows}>
        {found.map(flow => (
          <li key={flow.id}>
            <button type="button" onClick={() => onOpen(flow.id)}>
              <strong className="dw-ellipsis">{flow.name}</strong>
              <p>{flow.description}</p>
              <small>
                {nodes(flow.nodes)} · <When at={flow.updatedAt} />
              </small>
            </button>
          </li>
        ))}
      </ul>
    </>
  )
}

export function Library({ onOpen }: { onOpen(id: string): void }) {
  const t = useLibraryText()
  const flows = useApi('flow/list', {})
  const create = useAction('flow/put', ({ id }) => onOpen(id))
  const instantiate = useAction('flow/fromTemplate', ({ id }) => onOpen(id))
  function createFrom(template: TemplateId): void {
    const [name, description] = t.templateWords[template]
    instantiate.mutate({ template, name, description })
  }
  function createBlank(): void {
    let name = t.untitled
    for (let number = 2; flows.data?.some(flow => flow.name === name); number++) name = `${t.untitled} ${number}`
    create.mutate({ definition: { schemaVersion: 1, name, nodes: [] } })
  }
  return (
    <Loaded query={flows}>
      {list => (
        <div className="dwf-scroll">
          <div className="dwf-column">
            <div className="dw-row">
              <h2 className="dw-grow">{t.yourFlows}</h2>
              <ImportButton label={t.import} onImported={onOpen} />
              <Button small variant="primary" icon="plus" busy={create.isPending} onClick={createBlank}>
                {t.newFlow}
              </Button>
            </div>
            <Failure error={create.error ?? instantiate.error} />
            <Flows flows={list} onOpen={onOpen} />
            <h2>{t.templates}</h2>
            <ul className="dwf-cards" aria-label={t.templates}>
              {(Object.keys(TEMPLATE_SHAPES) as TemplateId[]).map(template => (
                <li key={template}>
                  <button type="button" disabled={instantiate.isPending} onClick={() => createFrom(template)}>
                    <span className="dwf-shape">
                      {TEMPLATE_SHAPES[template].map((type, index) => (
                        <span key={index} data-type={type}>
                          <Icon path={NODE_TYPES[type].icon} />
                        </span>
                      ))}
                    </span>
                    <strong>{t.templateWords[template][0]}</strong>
                    <p>{t.templateWords[template][1]}</p>
                  </button>
                </li>
              ))}
            </ul>
          </div>
        </div>
      )}
    </Loaded>
  )
}
