/** Goal supervision: checks an agent's claim that a goal is complete, and pauses a goal whose rounds bring nothing. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-goal'
import { describeSteps } from '../../domain/evidence.ts'
import { choice, sureChoice } from '../../domain/questions.ts'
import { checkDone } from '../done-check.ts'
import { defineFeature, perAgent, undecided } from '../feature.ts'

const PROGRESS = choice('Did this round bring the goal closer than the earlier steps had?', {
  progress: 'Yes: it changed something, or learned something new that the goal needs.',
  'no-progress': 'No: it repeated earlier work, only talked, or waits for the user.',
})

export const goals = defineFeature('goals', ctx => {
  const stateOf = perAgent(() => ({ version: '', idleRounds: 0, refusals: 0, judgedTurn: 0 }))

  /** Editing or resuming a goal makes a new revision, and the counts start again. */
  function activeGoal(agent: Agent) {
    const goal = ctx.get('goals')?.get(agent)
    if (goal?.phase !== 'active') return undefined
    const state = stateOf(agent)
    const version = `${goal.id} ${goal.revision}`
    if (state.version !== version) Object.assign(state, { version, idleRounds: 0, refusals: 0 })
    return { goal, state, isCurrent: () => activeGoal(agent)?.state.version === version }
  }

  return {
    async beforeTool(scene, call) {
      const isCompletion = call.name === 'update_goal' && (call.arguments as { action?: string }).action === 'complete'
      const active = isCompletion ? activeGoal(scene.agent) : undefined
      if (!active) return
      const { goal, state } = active
      if (state.refusals >= scene.options.attempts) {
        return void scene.conclude({ note: { code: 'attempts-used', subject: goal.objective } })
      }
      const { steps } = await scene.journal()
      const claim = { task: goal.objective, state: { goal: goal.objective }, steps }
      const { problem, ...conclusion } = await checkDone(scene, claim, 'completion-refused')
      if (!scene.conclude(conclusion)) return
      state.refusals++
      return `The goal stays active, because an automatic check found that ${problem}. Finish or verify that, then mark the goal complete again.`
    },

    async beforeStop(scene, turn) {
      const { agent, options } = scene
      const active = activeGoal(agent)
      if (!active || active.state.judgedTurn === turn || agent.inbox.nextStep.length > 0) return
      const { goal, state, isCurrent } = active
      const journal = await scene.journal()
      if (journal.goalTurn !== turn) return
      state.judgedTurn = turn

      const round = journal.stepsOfTurn()
      const earlier = journal.steps.slice(0, journal.steps.length - round.length)
      const judgment = await scene.ask({
        state: {
          goal: goal.objective,
          earlier_steps: describeSteps(earlier, 16_000),
          this_round: describeSteps(round, 20_000),
        },
        questions: [PROGRESS],
      })
      const subject = goal.objective
      const verdict = sureChoice(judgment.answers[0], options.confidence)
      if (!verdict) return void scene.conclude(undecided(judgment, subject))
      if (!isCurrent()) return void scene.conclude({ judgment, note: { code: 'too-late', subject } })
      const count = (state.idleRounds = verdict === 'progress' ? 0 : state.idleRounds + 1)
      const code = count === 0 ? 'progress' : count < options.idleRounds ? 'no-progress' : 'goal-paused'
      if (scene.conclude({ judgment, note: { code, count, of: options.idleRounds, subject } })) {
        ctx.get('goals')!.pause(agent, { id: goal.id, revision: goal.revision })
      }
    },
  }
})
