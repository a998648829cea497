/** Skill selection: the catalog that the agent sees holds the skills that suit the request best. */
import { hash } from 'node:crypto'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { UserMessage } from '@deepseek-ai/dsh-session'
import { addAgentTool, type Context } from '@dsh-works/kit/host'
import { textOf } from '@dsh-works/kit/host/models/messages'
import * as z from 'zod'
import { taskState } from '../../domain/evidence.ts'
import { numberOf, score } from '../../domain/questions.ts'
import { byteLength, inert } from '../../domain/text.ts'
import { defineFeature, notice, SOURCE_KIND } from '../feature.ts'
import { isFromUser, sourceOf } from '../journal.ts'

interface Skill {
  name: string
  description: string
}

const CATALOG_TOOL = 'works_skill_catalog'
const LEVELS = ['Unrelated to the request', 'Might help', 'Clearly applies']

/** The full catalog of each agent that was shown less. */
const catalogs = new WeakMap<Agent, Skill[]>()

const list = (skills: Skill[]): string =>
  skills.map(({ name, description }) => `- \`${name}\`: ${inert(description)}`).join('\n')

/** Gives the function that takes the tool away again. */
export const addCatalogTool = (ctx: Context) =>
  addAgentTool(ctx, {
    name: CATALOG_TOOL,
    description: 'List every available skill with its summary. Call it when no skill in the shortlist fits the task.',
    parameters: z.object({}),
    run(_input, { agent }) {
      const all = agent && catalogs.get(agent)
      return all ? list(all) : 'No skill was left out: the catalog in this conversation, if any, is complete.'
    },
  })

const shortlistText = (chosen: Skill[], total: number): string =>
  `Skills are reusable instructions for particular tasks. Of the ${total} available, these suit the current request best:

<available_skills>
${list(chosen)}
</available_skills>

When the user names a skill or the task matches one, load it with the \`skill\` tool before acting: a summary is not its instructions.
A skill whose <skill_content> is already in the conversation needs no loading. Any of the ${total} can be loaded; \`${CATALOG_TOOL}\` lists them all.`

/** What the last shortlist that the model can still see was made from, and what it holds. */
function visibleShortlist(agent: Agent) {
  const sources = agent.session.deriveMessages().map(message => sourceOf(message as UserMessage))
  return sources.findLast(source => source.kind === SOURCE_KIND && 'catalog' in source)
}

export const skills = defineFeature('skills', () => ({
  async beforeStep(scene, { messages, turn }) {
    // DSH offers its catalog again at every step until the conversation holds all of it.
    const offered = messages.find(message => sourceOf(message).kind === 'skill-catalog')
    const all = offered && (sourceOf(offered).entries as Skill[])
    if (!all || all.length <= scene.options.shortlist) return void catalogs.delete(scene.agent)
    catalogs.set(scene.agent, all)
    const others = messages.filter(message => message !== offered)
    const catalog = hash('sha256', JSON.stringify(all))
    const shown = visibleShortlist(scene.agent)
    const incoming = messages.filter(isFromUser).map(({ id, content }) => ({ id, turn, text: textOf(content) }))
    if (shown?.catalog === catalog && incoming.length === 0) return others

    const state = taskState([...(await scene.journal()).requests, ...incoming])
    const questions = all.map(({ name, description }) =>
      score(`How well does this skill suit the request? ${name}: ${description}`, LEVELS),
    )
    const judgment = await scene.ask({ state, questions })
    if (judgment.failure) return void scene.conclude({ judgment, note: { code: 'no-answer' } })

    const words = new Set(state.request!.toLowerCase().match(/[a-z\d]+(?:-[a-z\d]+)*/g))
    const fit = (index: number) => numberOf(judgment.answers[index]) + (words.has(all[index]!.name) ? LEVELS.length : 0)
    const best = [...all.keys()].sort((a, b) => fit(b) - fit(a)).slice(0, scene.options.shortlist)
    const chosen = best.map(index => all[index]!)
    const names = chosen.map(({ name }) => name)
    const subject = names.join(', ')
    const shortlist = names.toSorted().join()
    if (shown?.catalog === catalog && shown.shortlist === shortlist) {
      scene.conclude({ judgment, note: { code: 'same-shortlist', subject } })
      return others
    }

    const message = notice(`Skills: ${subject}`, shortlistText(chosen, all.length), { catalog, shortlist })
    // DSH would have sent its catalog once, so a second shortlist from it is all cost.
    const savedBytes =
      (shown?.catalog === catalog ? 0 : byteLength(textOf(offered.content))) - byteLength(textOf(message.content))
    const acts = scene.conclude({
      judgment,
      savedBytes,
      note: { code: 'shortlisted', count: chosen.length, of: all.length, subject },
    })
    return acts ? messages.map(each => (each === offered ? message : each)) : undefined
  },
}))
