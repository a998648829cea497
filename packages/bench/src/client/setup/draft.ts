/** The form's contents, as typed, and how they become a run's settings. */
import {
  BENCH_LIMITS,
  type BenchmarkRun,
  labelTargets,
  modelName,
  type ModelRef,
  type ModelTarget,
  RUN_DEFAULTS,
  type RunTarget,
  type SpendingCap,
} from '@dsh-works/core'

export const RATES = ['input', 'output', 'cacheRead'] as const
type TargetField =
  'label' | 'reasoningEffort' | 'temperature' | 'systemPrompt' | 'preset' | 'currency' | (typeof RATES)[number]

/** `key` tells rows apart while they are added and removed. */
export type TargetDraft = ModelRef & Record<TargetField, string> & { key: number; flowId?: string }

/** The highest value of each of a run's whole numbers. */
export const LIMITS = {
  repetitions: BENCH_LIMITS.repetitions,
  concurrency: BENCH_LIMITS.concurrency,
  perRoute: BENCH_LIMITS.concurrency,
  timeoutSeconds: BENCH_LIMITS.timeoutSeconds,
}
export type Limit = keyof typeof LIMITS
export const LIMIT_NAMES = Object.keys(LIMITS) as Limit[]

export interface Draft extends Record<Limit, string> {
  suiteId: string
  /** Absent until the list is first changed; DSH's default model stands in. */
  targets?: TargetDraft[]
  judge?: TargetDraft
  folder: string
  cap: string
  /** Only ever an address that a run has kept, since one being typed may hold a password. */
  redis: string
}

const mapLimits = <Value>(read: (limit: Limit) => Value) =>
  Object.fromEntries(LIMIT_NAMES.map(limit => [limit, read(limit)])) as Record<Limit, Value>

export const NEW_DRAFT: Draft = {
  suiteId: 'quick-smoke',
  folder: '',
  cap: '',
  redis: '',
  ...mapLimits(limit => String(RUN_DEFAULTS[limit])),
}

export function draftOfTarget({ provider, model, price, flow, ...settings }: RunTarget, key = 0): TargetDraft {
  return {
    key,
    provider,
    model,
    flowId: flow?.id,
    label: settings.label ?? '',
    reasoningEffort: settings.reasoningEffort ?? '',
    temperature: String(settings.temperature ?? ''),
    systemPrompt: settings.systemPrompt ?? '',
    preset: settings.preset ?? '',
    input: String(price?.input ?? ''),
    output: String(price?.output ?? ''),
    cacheRead: String(price?.cacheRead ?? ''),
    currency: price?.currency ?? 'USD',
  }
}

export function draftOfRun(run: BenchmarkRun): Draft {
  // A label that the host made up describes settings, and would go stale when they are edited.
  const automatic = labelTargets<ModelTarget>(run.targets.map(target => ({ ...target, label: undefined })))
  return {
    suiteId: run.suite.id ?? '',
    targets: run.targets.map((target, index) =>
      draftOfTarget(
        target.label === automatic[index]!.label || (target.flow && target.label.endsWith(` · ${modelName(target)}`))
          ? { ...target, label: undefined }
          : target,
        index,
      ),
    ),
    judge: run.judge && draftOfTarget(run.judge),
    folder: run.folder ?? '',
    cap: run.rescoredFrom ? '' : String(run.spendingCap?.amount ?? ''),
    redis: run.redis ?? '',
    ...mapLimits(limit => String(run[limit])),
  }
}

/** NaN unless the text is a plain decimal. NFKC reads the full-width digits of a Chinese keyboard. */
function readNumber(text: string): number {
  const plain = text.normalize('NFKC').replace('。', '.').trim()
  return /^(?:\d+\.?\d*|\.\d+)(?:e-\d+)?$/.test(plain) ? Number(plain) : NaN
}

export function readLimit(draft: Draft, limit: Limit): number | undefined {
  const value = readNumber(draft[limit])
  return Number.isInteger(value) && value >= 1 && value <= LIMITS[limit] ? value : undefined
}

/** The fields in `invalid` are left out of the target. A price needs all of its rates or none. */
export function readTarget(draft: TargetDraft): { target: RunTarget; invalid: TargetField[] } {
  const temperature = readNumber(draft.temperature)
  const [input, output, cacheRead] = RATES.map(rate => readNumber(draft[rate])) as [number, number, number]
  const currency = draft.currency.trim().toUpperCase()
  const isPriced = RATES.some(rate => draft[rate].trim())
  const badPrice: TargetField[] = isPriced ? RATES.filter(rate => Number.isNaN(readNumber(draft[rate]))) : []
  if (isPriced && !/^[A-Z]{3}$/.test(currency)) badPrice.push('currency')
  return {
    invalid: draft.temperature.trim() && !(temperature <= 2) ? ['temperature', ...badPrice] : badPrice,
    target: {
      provider: draft.provider,
      model: draft.model,
      flow: draft.flowId === undefined ? undefined : { id: draft.flowId },
      label: draft.label.trim() || undefined,
      reasoningEffort: draft.reasoningEffort || undefined,
      temperature: temperature <= 2 ? temperature : undefined,
      systemPrompt: draft.systemPrompt.trim() ? draft.systemPrompt : undefined,
      preset: draft.preset || undefined,
      price: isPriced && badPrice.length === 0 ? { input, output, cacheRead, currency } : undefined,
    },
  }
}

export interface CapReading {
  /** That of the prices, when they have just one. */
  currency?: string
  cap?: SpendingCap
  problem?: 'bad-amount' | 'no-price' | 'currencies'
}

/** An empty text is no cap. */
export function readCap(text: string, models: readonly ModelTarget[]): CapReading {
  const currencies = new Set(models.flatMap(({ price }) => price?.currency ?? []))
  const [currency] = currencies.size === 1 ? currencies : []
  const amount = readNumber(text)
  if (!text.trim()) return { currency }
  if (!(amount > 0)) return { currency, problem: 'bad-amount' }
  if (models.some(({ price }) => !price)) return { currency, problem: 'no-price' }
  return currency ? { currency, cap: { amount, currency } } : { problem: 'currencies' }
}

export function readLimits(draft: Draft): Record<Limit, number> | undefined {
  return LIMIT_NAMES.every(limit => readLimit(draft, limit)) ? mapLimits(limit => readLimit(draft, limit)!) : undefined
}
