/** The features and back ends that there are, and the numbers that a user can change. The browser reads this too. */

export const MODES = ['off', 'observe', 'on'] as const
export type Mode = (typeof MODES)[number]

export interface Range {
  default: number
  min: number
  max: number
  isWhole: boolean
}

const whole = (usual: number, min: number, max: number): Range => ({ default: usual, min, max, isWhole: true })
const probability = (usual: number): Range => ({ default: usual, min: 0.5, max: 1, isWhole: false })

const logSizes = (minBytes: number) => ({
  minBytes: whole(minBytes, 500, 1_000_000),
  maxBytes: whole(18_000, 2_000, 45_000),
})

export const FEATURES = {
  skills: { shortlist: whole(5, 1, 50) },
  files: { minPaths: whole(5, 2, 1_000), maxPaths: whole(1_000, 2, 5_000), shownPaths: whole(100, 1, 500) },
  drift: { everySteps: whole(6, 1, 100), reminders: whole(1, 1, 10), confidence: probability(0.7) },
  completion: { attempts: whole(1, 1, 5), confidence: probability(0.7) },
  goals: { idleRounds: whole(3, 1, 50), attempts: whole(2, 1, 5), confidence: probability(0.7) },
  instructions: { confidence: probability(0.8) },
  interjections: { confidence: probability(0.7) },
  findings: { confidence: probability(0.7) },
  longLogs: logSizes(6_000),
  testLogs: { ...logSizes(4_000), slowMs: whole(300, 1, 600_000) },
  approval: { confidence: probability(0.9) },
  stages: { stepsPerRequest: whole(40, 1, 40) },
} satisfies Record<string, Record<string, Range>>

export type FeatureId = keyof typeof FEATURES
export const FEATURE_IDS = Object.keys(FEATURES) as FeatureId[]
export type FeatureSettings = { [Id in FeatureId]: { mode: Mode } & Record<keyof (typeof FEATURES)[Id], number> }

export const LIMITS = {
  deadlineMs: whole(2_000, 50, 60_000),
  chatDeadlineMs: whole(8_000, 50, 120_000),
  /** This many failures in a row open the circuit breaker. */
  failures: whole(3, 1, 100),
  pauseSeconds: whole(30, 1, 3_600),
  ledgerEntries: whole(2_000, 10, 50_000),
}
export type Limits = Record<keyof typeof LIMITS, number>

/** The judgment APIs. `vendor` names the key: `<vendor>_API_KEY`. */
export const SERVICES = {
  jev: { vendor: 'TYPESAFE', endpoint: 'https://api.typesafe.ai', model: 'jev-latest' },
  luna: { vendor: 'OPENAI', endpoint: 'https://api.openai.com/v1', model: 'gpt-6-luna' },
  'openrouter-jev': { vendor: 'OPENROUTER', endpoint: 'https://openrouter.ai', model: 'typesafe/jev-1.14' },
  'openrouter-luna': { vendor: 'OPENROUTER', endpoint: 'https://openrouter.ai', model: 'openai/gpt-6-luna-decisions' },
} as const
export type ServiceId = keyof typeof SERVICES
export const SERVICE_IDS = Object.keys(SERVICES) as ServiceId[]
export type BackEndId = ServiceId | 'chat' | 'none'

/** What a feature lacks on this back end, if anything. Folding needs no judge, and approval a calibrated one. */
export function obstacleTo(feature: FeatureId, backEnd: BackEndId): 'no-judge' | 'uncalibrated' | undefined {
  if (feature === 'approval' && backEnd === 'chat') return 'uncalibrated'
  return backEnd === 'none' && feature !== 'longLogs' && feature !== 'testLogs' ? 'no-judge' : undefined
}

export const STAGES = ['understanding', 'planning', 'implementation', 'debugging', 'validation', 'delivery'] as const
export type StageKind = (typeof STAGES)[number]
