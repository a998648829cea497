/** Builds a task's output items and the events that announce them, so that a stream and a blocking call cannot differ. */
import { Scrubber } from './scrubber.ts'
import { type Citation, newId, type OutputItem, type StreamEvent, type TaskResponse, terminalEvent } from './wire.ts'

type Prose = OutputItem & { type: 'message' | 'reasoning' }

const PROSE = {
  message: {
    create: (): Prose => ({
      id: newId('msg_'),
      type: 'message',
      status: 'in_progress',
      role: 'assistant',
      content: [],
    }),
    part: 'response.content_part',
    text: 'response.output_text',
    place: { content_index: 0 },
  },
  reasoning: {
    create: (): Prose => ({ id: newId('rs_'), type: 'reasoning', status: 'in_progress', summary: [] }),
    part: 'response.reasoning_summary_part',
    text: 'response.reasoning_summary_text',
    place: { summary_index: 0 },
  },
}

const partOf = (item: Prose) => (item.type === 'message' ? item.content[0]! : item.summary[0]!)

export class Output {
  readonly items: OutputItem[] = []
  /** The last item, while it is text. A message stays open to the end, since files are cited on it. */
  private open: Prose | undefined
  private attempt: 'running' | 'answered' | 'failed' = 'answered'
  private readonly scrubber: Scrubber
  private readonly scrub: (text: string) => string
  private readonly emit: (event: StreamEvent) => void

  constructor(emit: (event: StreamEvent) => void, scrub: (text: string) => string = text => text) {
    this.emit = emit
    this.scrub = scrub
    this.scrubber = new Scrubber(scrub)
  }

  /** How many items will not change again. */
  get settled(): number {
    return this.items.length - (this.open ? 1 : 0)
  }

  write(type: Prose['type'], text: string): void {
    if (!text) return
    if (this.attempt !== 'running' || this.open?.type !== type) this.begin(PROSE[type].create())
    this.attempt = 'running'
    this.append(this.scrubber.push(text))
  }

  /** After each request to the model. The text of a failed one is withdrawn if a retry follows, and kept if none does. */
  endAttempt(outcome: 'answered' | 'failed'): void {
    this.append(this.scrubber.flush())
    if (this.attempt === 'running') this.attempt = outcome
  }

  call(callId: string, name: string, input: string): void {
    const fields = { call_id: callId, name, arguments: this.scrub(input) }
    this.addWhole({ id: newId('fc_'), type: 'function_call', status: 'completed', ...fields })
  }

  result(callId: string, output: string): void {
    const fields = { call_id: callId, output: this.scrub(output) }
    this.addWhole({ id: newId('fco_'), type: 'function_call_output', status: 'completed', ...fields })
  }

  finish(status: 'completed' | 'incomplete', files: readonly Omit<Citation, 'start_index' | 'end_index'>[]): void {
    this.endAttempt('answered')
    this.attempt = 'answered'
    if (files.length > 0 && this.open?.type !== 'message') this.begin(PROSE.message.create())
    const length = this.open ? partOf(this.open).text.length : 0
    for (const file of files) this.cite({ ...file, start_index: 0, end_index: length })
    this.close(status)
  }

  /** The events of a response that has ended, as if it were being made now. */
  static replay(response: TaskResponse): StreamEvent[] {
    const begun = { ...response, status: 'in_progress', error: null, incomplete_details: null, usage: null, output: [] }
    const events: StreamEvent[] = [{ type: 'response.created', response: begun }]
    const output = new Output(event => events.push(event))
    for (const item of response.output) {
      if (item.type !== 'message' && item.type !== 'reasoning') {
        output.addWhole(item)
        continue
      }
      output.begin({ ...PROSE[item.type].create(), id: item.id })
      output.append(partOf(item).text)
      if (item.type === 'message') for (const citation of item.content[0]!.annotations) output.cite(citation)
      output.close(item.status)
    }
    return [...events, terminalEvent(response)]
  }

  private addWhole(item: OutputItem): void {
    this.close()
    const isCall = item.type === 'function_call'
    this.items.push(item)
    this.tell('response.output_item.added', {
      item: { ...item, status: 'in_progress', ...(isCall && { arguments: '' }) },
    })
    if (isCall) {
      this.tell('response.function_call_arguments.delta', { delta: item.arguments })
      this.tell('response.function_call_arguments.done', { name: item.name, arguments: item.arguments })
    }
    this.tell('response.output_item.done', { item })
  }

  private begin(item: Prose): void {
    this.close()
    this.items.push((this.open = item))
    this.tell('response.output_item.added', { item: structuredClone(item) })
    if (item.type === 'message') item.content.push({ type: 'output_text', text: '', annotations: [] })
    else item.summary.push({ type: 'summary_text', text: '' })
    const { part, place } = PROSE[item.type]
    this.tell(`${part}.added`, { ...place, part: structuredClone(partOf(item)) })
  }

  private append(delta: string): void {
    if (!this.open || !delta) return
    partOf(this.open).text += delta
    const { text, place } = PROSE[this.open.type]
    this.tell(`${text}.delta`, { ...place, delta })
  }

  private cite(annotation: Citation): void {
    if (this.open?.type !== 'message') return
    const index = this.open.content[0]!.annotations.push(annotation) - 1
    this.tell('response.output_text.annotation.added', { content_index: 0, annotation_index: index, annotation })
  }

  private close(status: OutputItem['status'] = 'completed'): void {
    const item = this.open
    if (!item) return
    this.append(this.scrubber.flush())
    const isWithdrawn = this.attempt === 'failed'
    if (isWithdrawn) partOf(item).text = ''
    item.status = isWithdrawn ? 'incomplete' : status
    const { part, text, place } = PROSE[item.type]
    this.tell(`${text}.done`, { ...place, text: partOf(item).text })
    this.tell(`${part}.done`, { ...place, part: partOf(item) })
    this.tell('response.output_item.done', { item })
    this.open = undefined
  }

  /** Every event is about the last item. */
  private tell(type: string, fields: object): void {
    this.emit({ type, item_id: this.items.at(-1)!.id, output_index: this.items.length - 1, ...fields })
  }
}
