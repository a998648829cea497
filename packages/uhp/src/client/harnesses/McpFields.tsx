/** A harness's MCP servers. A stored token comes masked, and stays as it is unless it is typed over. */
import { Button, SelectField, TextField } from '@dsh-works/kit/client'
import type { McpServer } from '../../domain/harness.ts'
import { Section } from '../parts.tsx'
import { Entries } from './Entries.tsx'
import { useHarnessText } from './text.ts'

const TRANSPORTS = [
  { id: 'http', name: 'Streamable HTTP' },
  { id: 'sse', name: 'SSE' },
]

export function McpFields({ servers, onChange }: { servers: McpServer[]; onChange(servers: McpServer[]): void }) {
  const t = useHarnessText()
  const add = (
    <Button
      small
      icon="plus"
      onClick={() => onChange([...servers, { name: '', url: '', transport: 'http', enabled: true }])}
    >
      {t.addServer}
    </Button>
  )
  return (
    <Section title={t.servers} aside={add}>
      <Entries entries={servers} nameLabel={t.serverName} onChange={onChange}>
        {({ url, transport, auth = '', headers = {} }, change) => (
          <>
            <TextField label="URL" type="url" required value={url} onChange={url => change({ url })} />
            <div className="uhp-columns">
              <SelectField
                label={t.transport}
                options={TRANSPORTS}
                value={transport}
                onChange={id => change({ transport: id as typeof transport })}
              />
              <TextField
                label={t.auth}
                hint={t.authHint}
                type="password"
                autoComplete="new-password"
                value={auth}
                onChange={text => change({ auth: text || undefined })}
              />
            </div>
            {Object.keys(headers).length > 0 && <small>{t.headers(Object.keys(headers).join(', '))}</small>}
          </>
        )}
      </Entries>
    </Section>
  )
}
