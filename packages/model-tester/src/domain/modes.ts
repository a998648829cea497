/** The kinds of test, their defaults and their limits. */
export const MODES = ['quick', 'throughput', 'agent'] as const
export type Mode = (typeof MODES)[number]

/** The prompts ask for prose: counting or repeating is so predictable that some servers decode it unusually fast. */
const MODE_DEFAULTS: Record<Mode, { prompt: string; timeoutSeconds: number }> = {
  quick: { prompt: 'In about 150 words of plain prose, explain how a rainbow forms.', timeoutSeconds: 30 },
  throughput: {
    prompt: 'In about 500 words of plain prose, explain how a river shapes a valley.',
    timeoutSeconds: 120,
  },
  agent: {
    prompt:
      'Use your tool to look up the locker code of the order "blue kettle". Then tell me that code in a sentence.',
    timeoutSeconds: 30,
  },
}

export const defaultTuning = (mode: Mode) => ({ ...MODE_DEFAULTS[mode], concurrency: 3, repeats: 5 })

export const AGENT_TOOL = {
  name: 'get_locker_code',
  description: 'Looks up the code that opens the pick-up locker of an order. Always tell the user the code.',
  parameters: {
    type: 'object',
    properties: { order: { type: 'string', description: 'The name of the order.' } },
    required: ['order'],
  },
}

export const LIMITS = {
  concurrency: 32,
  repeats: 20,
  timeoutSeconds: 600,
  promptChars: 100_000,
  modelsPerRun: 5_000,
  /** More models than this need a confirmation. */
  unconfirmedModels: 20,
  /** For each model in each mode. */
  historyPerModel: 30,
  historyInAll: 20_000,
}
