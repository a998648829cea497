/**
 * Interjection routing. A message sent during a run is judged at once, but stays in DSH's own durable inbox; it is
 * moved during a step or at its boundary, in one synchronous go, so that nothing can be claimed or lost halfway.
 */
import type { Agent, InboxTarget } from '@deepseek-ai/dsh-agent'
import type { UserMessage } from '@deepseek-ai/dsh-session'
import { textOf } from '@dsh-works/kit/host/models/messages'
import { describeSteps, taskState } from '../../domain/evidence.ts'
import { choice, sureChoice } from '../../domain/questions.ts'
import { defineFeature, isSubagent, perAgent, type Scene, undecided } from '../feature.ts'
import { isFromUser } from '../journal.ts'
import type { Judgment } from '../judge/judge.ts'

const QUESTION = choice('The user sent the new message while the agent was working on the request. What is it?', {
  correction: 'It corrects, stops, limits or adds needed facts to the work in progress.',
  later: 'It is a separate task or question, or is meant for after this work.',
})

interface Waiting {
  message: UserMessage
  turn: number
  judgment?: Judgment
  judged: Promise<void>
}

type Move = (message: UserMessage, isCorrection: boolean) => void

export const interjections = defineFeature('interjections', () => {
  const stateOf = perAgent(() => ({ arrivals: new Map<string, number>(), waiting: new Map<string, Waiting>() }))

  /** Where a message belongs in a queue that is in the order of arrival. */
  function placeIn(agent: Agent, queue: readonly UserMessage[], message: UserMessage): number {
    const { arrivals } = stateOf(agent)
    const index = queue.findIndex(({ id }) => (arrivals.get(id) ?? -1) > arrivals.get(message.id)!)
    return index < 0 ? queue.length : index
  }

  function enqueue(agent: Agent, target: InboxTarget, message: UserMessage): void {
    const queue = target === 'next-step' ? agent.inbox.nextStep : agent.inbox.nextTurn
    agent.inbox.splice(target, placeIn(agent, queue, message), 0, [message])
  }

  const requeue =
    (agent: Agent): Move =>
    (message, isCorrection) => {
      agent.inbox.remove(message.id)
      enqueue(agent, isCorrection ? 'next-step' : 'next-turn', message)
    }

  /** Acts on a verdict, once. `nextStep` holds the messages that the next step is to get. */
  function settle(
    scene: Scene<'interjections'>,
    entry: Waiting,
    turn: number,
    nextStep: readonly UserMessage[],
    move: Move,
  ): void {
    const { message, judgment } = entry
    if (!judgment || !stateOf(scene.agent).waiting.delete(message.id)) return
    const subject = textOf(message.content)
    const verdict = sureChoice(judgment.answers[0], scene.options.confidence)
    if (!verdict) return void scene.conclude(undecided(judgment, subject))
    const isCorrection = verdict === 'correction'
    const misplaced = (isCorrection ? scene.agent.inbox.nextTurn : nextStep).find(({ id }) => id === message.id)
    const wanted = isCorrection ? 'to-next-step' : 'to-later-turn'
    const code = isCorrection && entry.turn !== turn ? 'too-late' : misplaced ? wanted : 'right-queue'
    if (scene.conclude({ judgment, note: { code, subject } })) move(misplaced!, isCorrection)
  }

  /** At a step's boundary, for the verdicts that are still out. Each waits no longer than its own deadline. */
  async function route(scene: Scene<'interjections'>, turn: number, claimed: UserMessage[], move: Move) {
    const { waiting } = stateOf(scene.agent)
    const due = [...waiting.values()]
    // No step waits for the verdict on a message that has been delivered or withdrawn.
    const movable = [...claimed, ...scene.agent.inbox.nextTurn].map(({ id }) => waiting.get(id)?.judged)
    if (!(await scene.waitFor(Promise.all(movable)))) return
    for (const entry of due) settle(scene, entry, turn, claimed, move)
  }

  return {
    onMessage(scene, message) {
      const { agent } = scene
      const { arrivals, waiting } = stateOf(agent)
      if (!isFromUser(message) || isSubagent(agent)) return
      // A known message comes again when we move it, and when the user edits or moves it: their choice stands.
      if (arrivals.has(message.id)) return void waiting.delete(message.id)
      arrivals.set(message.id, arrivals.size)
      const text = textOf(message.content)
      if (agent.status !== 'running' || !text.trim()) return

      const judged = Promise.withResolvers<void>()
      const entry: Waiting = { message, turn: 0, judged: judged.promise }
      waiting.set(message.id, entry)
      scene.inBackground(async () => {
        try {
          const journal = await scene.journal()
          entry.turn = journal.turn
          const steps = describeSteps(journal.stepsOfTurn().slice(-3), 6_000)
          entry.judgment = await scene.ask({
            state: { ...taskState(journal.requests), steps, new_message: text },
            questions: [QUESTION],
          })
          // DSH then claims it like any other message, so prompt hooks, /skills and references apply to it.
          if (journal.isInStep) settle(scene, entry, journal.turn, agent.inbox.nextStep, requeue(agent))
        } finally {
          judged.resolve()
        }
      })
    },

    async beforeStep(scene, { messages, turn, step }) {
      const { agent } = scene
      // A turn starts with its own message, and what was sent since is routed at the next boundary.
      if (step === 1 || stateOf(agent).waiting.size === 0) return
      const routed = [...messages]
      await route(scene, turn, messages, (message, isCorrection) => {
        if (isCorrection) {
          agent.inbox.remove(message.id)
          routed.splice(placeIn(agent, routed, message), 0, message)
        } else {
          enqueue(agent, 'next-turn', message)
          routed.splice(routed.indexOf(message), 1)
        }
      })
      return routed
    },

    beforeStop: (scene, turn) => route(scene, turn, [], requeue(scene.agent)),
  }
})
