/** Results in English, for the panel, the exports and the command line. */
import { modelName } from '@dsh-works/core'
import type { Cause, Failure, Figures, Hidden, NoSpeed, Sample, TestResult } from '../api.ts'

export { countHidden, modelsOf, narrow } from './listing.ts'

export const STATUS_NAMES: Record<Sample['status'], string> = {
  ok: 'Available',
  slow: 'Slow',
  'chat-only': 'No tools',
  down: 'Down',
}

/** The reason, then what to do about it. */
export const CAUSES: Record<Cause, [string, string]> = {
  key: ['The key was refused', 'Enter a valid key for this provider in Settings → Models.'],
  'no-key': ['No key is set', 'Add a key for this provider in Settings → Models.'],
  forbidden: ['Access was denied', 'Check that the key may use this model, and that the provider serves your network.'],
  balance: ['The balance or quota is used up', 'Top up the account, or raise its spending limit.'],
  region: ['The provider blocks this region', 'Use an endpoint or a provider that serves your region.'],
  'rate-limit': ['The rate limit was reached', 'Wait and test again, or test fewer models at once.'],
  dns: ['The host name was not found', 'Check the spelling of the base URL, and your DNS or VPN.'],
  tls: [
    'The secure connection failed',
    'Check that the server speaks HTTPS and that its certificate is valid. For a private authority, set NODE_EXTRA_CA_CERTS.',
  ],
  refused: ['The connection was refused', 'Check that the server is running, and the port in the base URL.'],
  network: ['The server could not be reached', 'Check your network, proxy and firewall, and the base URL.'],
  cut: ['The stream broke off', 'Test again. If it recurs, a gateway or proxy is closing long responses.'],
  parameter: [
    'A parameter was rejected',
    'DSH sends it in chat too. Change the provider’s settings, or have the gateway accept it.',
  ],
  'not-found': [
    'The model or address was not found',
    'Check the model id, and the path of the base URL, which often ends in /v1.',
  ],
  'not-chat': [
    'The model does not serve this chat API',
    'Remove it from the provider, or choose the API that it speaks.',
  ],
  'too-long': [
    'The request is too large for the model',
    'Shorten the prompt, or lower the model’s output limit in its settings.',
  ],
  request: ['The request was rejected', 'Check that the provider is set to the API that the server speaks.'],
  server: ['The server failed', 'The fault is at the provider or the gateway. Test again later.'],
  'not-an-api': [
    'The answer was not a model’s stream',
    'Check the base URL: it may lead to a web page, or to a gateway that does not stream.',
  ],
  timeout: [
    'Nothing arrived within the time limit',
    'Check the network, or raise the limit for a model that thinks in silence.',
  ],
  stalled: ['The answer stalled', 'Test again. If it recurs, a gateway or proxy is holding the stream.'],
  empty: ['The reply was empty', 'Check that this is a chat model, and that no gateway or filter drops its text.'],
  settings: ['DSH cannot call this model', 'Check the provider and its list of models in Settings → Models.'],
  'tools-rejected': [
    'A request with a tool was rejected',
    'Switch on tool calling at the server, or keep this model for chat.',
  ],
  'no-tool-call': ['The model did not call the tool', 'The gateway may drop tools, or the model may not support them.'],
  'bad-tool-call': [
    'The tool call was malformed',
    'The gateway may damage streamed arguments. Try the provider’s own endpoint.',
  ],
  'follow-up-rejected': [
    'The request after the tool call failed',
    'The gateway cannot take a tool’s result back. Try another API kind or endpoint.',
  ],
  'result-ignored': [
    'The answer lacks the tool’s result',
    'The gateway may drop tool results. Try the provider’s own endpoint.',
  ],
  unknown: ['The request failed', 'See the provider’s message.'],
}

export const NO_SPEED: Record<NoSpeed, string> = {
  'no-usage': 'No speed: the provider reported no token usage.',
  'at-once': 'No speed: the reply arrived all at once, or too fast to be timed.',
  'hidden-reasoning': 'No speed: the usage includes reasoning that was not streamed.',
  'usage-too-low': 'No speed: the usage counts fewer tokens than were streamed.',
  'host-busy': 'No speed: DSH was too busy to time this reply. Test again, or use throughput mode.',
  'cut-off': 'Still streaming at the time limit, so there is no usage to give a speed.',
}

const HIDDEN: Record<Hidden, [string, string]> = {
  'no-key': ['provider without a key', 'providers without a key'],
  inactive: ['inactive provider', 'inactive providers'],
  'not-set-up': ['provider that is not set up', 'providers that are not set up'],
  vision: ['automatically added vision model', 'automatically added vision models'],
}

export const hiddenLine = (counts: [Hidden, number][]): string =>
  `Hidden: ${counts.map(([reason, count]) => `${count} ${HIDDEN[reason][Number(count > 1)]}`).join(', ')}.`

export const formatSpeed = (rate: number | null): string => (rate === null ? '—' : rate.toFixed(rate < 99.95 ? 1 : 0))

export const formatTime = (ms: number | null): string =>
  ms === null ? '—' : ms < 999.5 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(ms < 9_995 ? 2 : 1)} s`

/** Speed, first token, first answer token and total time. A reply that was cut off would have taken longer. */
export const formatFigures = (figures: Figures & Partial<Pick<Sample, 'status'>>): [string, string, string, string] => [
  formatSpeed(figures.tokensPerSecond),
  formatTime(figures.firstTokenMs),
  formatTime(figures.firstAnswerMs),
  `${figures.status === 'slow' ? '>' : ''}${formatTime(figures.totalMs)}`,
]

export const failureCodes = ({ parameter, code, httpStatus }: Failure): string =>
  [parameter, code, httpStatus && `HTTP ${httpStatus}`].filter(Boolean).join(' · ')

/** Why a model failed or has no speed; empty when there is nothing to say. */
export function remarkOn({ failure, noSpeed }: Sample): string {
  if (!failure) return noSpeed ? NO_SPEED[noSpeed] : ''
  const [reason, advice] = CAUSES[failure.cause]
  return `${reason} (${failureCodes(failure)}). ${advice}${failure.message && ` Message: ${failure.message}`}`
}

/** The first row is the header. */
export function resultTable(results: TestResult[]): string[][] {
  const spread = results.some(({ p95 }) => p95) ? ' (p95)' : ''
  const head = ['Tokens/s', 'First token', 'First answer', 'Total'].map(name => name + spread)
  const rows = results.map(result => {
    const tail = result.p95 && formatFigures(result.p95)
    const figures = formatFigures(result).map((text, at) => (tail && text !== '—' ? `${text} (${tail[at]})` : text))
    return [modelName(result), STATUS_NAMES[result.status], ...figures]
  })
  return [['Model', 'Status', ...head], ...rows]
}
