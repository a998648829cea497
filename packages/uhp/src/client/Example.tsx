/** A first request to copy, addressed to this listener. */
import { Tabs } from '@dsh-works/kit/client'
import { useState } from 'react'
import { useApi } from './hooks.ts'
import { Copyable, Section } from './parts.tsx'
import { useText } from './text.ts'

const TASK = 'Write a haiku to haiku.txt'

const EXAMPLES = {
  curl: (base: string) => `curl ${base}/responses \\
  -H "Authorization: Bearer $UHP_TOKEN" \\
  -H "Content-Type: application/json" \\
  -d '{"input": "${TASK}"}'`,
  JavaScript: (base: string) => `import OpenAI from 'openai'

const client = new OpenAI({
  baseURL: '${base}',
  apiKey: process.env.UHP_TOKEN,
})
const response = await client.responses.create({
  input: '${TASK}',
})
console.log(response.output_text)`,
}
type Kind = keyof typeof EXAMPLES

export function Example() {
  const t = useText()
  const [kind, setKind] = useState<Kind>('curl')
  const { data } = useApi('uhp.listener/get', {})
  if (!data) return null
  const { host, port, tls } = data.settings
  const url = data.url ?? `${tls ? 'https' : 'http'}://${host}:${port}`
  const tabs = (Object.keys(EXAMPLES) as Kind[]).map(id => ({ id, content: id }))
  return (
    <Section title={t.example} aside={<Tabs label={t.example} tabs={tabs} value={kind} onChange={setKind} />}>
      <Copyable text={EXAMPLES[kind](`${url}/v1`)} label={t.copyExample} />
    </Section>
  )
}
