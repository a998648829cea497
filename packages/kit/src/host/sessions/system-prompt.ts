/** Adds a person's own text to one agent's system prompt. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-system-prompt'
import { service } from '../services.ts'
import type { Undo } from './family.ts'

const SECTION = { name: 'works:instructions', order: 1_000, text: '{{works_instructions}}' }

export function addSystemPrompt(agent: Agent, text: string): Undo[] {
  const prompt = service(agent.ctx, 'systemPrompt')
  // Through a variable, since DSH would read `{{…}}` in a section's own text as a template.
  return [prompt.variable('works_instructions', () => text), prompt.section(SECTION)]
}

/** A preset such as "minimal" declares one section to be the whole prompt. That one is then extended in place. */
export async function extendWholePrompt(agent: Agent): Promise<Undo[]> {
  const prompt = service(agent.ctx, 'systemPrompt')
  const { sections } = await prompt.assemble({ scope: agent, agent })
  const [whole] = sections
  if (!whole || sections.some(({ name }) => name === SECTION.name)) return []
  return [prompt.section({ name: whole.name, order: 0, complete: true, text: `${whole.text}\n\n${SECTION.text}` })]
}
