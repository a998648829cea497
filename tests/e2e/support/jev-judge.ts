/** A loopback judge that speaks the wire formats of TypeSafe AI, OpenAI and OpenRouter. */
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

const KINDS = { noul: 'yes-no', predicate: 'yes-no', choice: 'choice', score: 'score' }

/** A question in the same shape whichever format carried it. */
const readQuestion = (name, { type, instructions, criteria, choices }) => ({
  name,
  type,
  kind: KINDS[type],
  text: instructions,
  options: choices?.map(({ value }) => value) ?? Object.keys(criteria ?? {}),
})

/** `decide` gives a number, an option, `[option, probability]`, or for OpenAI the word `refusal`. */
function writeAnswer({ name, type }, decision, isOpenAi) {
  const [value, confidence = 0.95] = [decision].flat()
  if (value === 'refusal') return { type: 'refusal', name }
  const named = isOpenAi ? { type, name } : { type }
  if (type === 'noul') return { type, noul: value }
  if (type === 'predicate') return { ...named, probability: value }
  if (type === 'score') return { ...named, score: value, confidence, probabilities: isOpenAi ? [] : {}, legend: {} }
  const probabilities = isOpenAi ? [{ value, probability: confidence }] : { [value]: confidence }
  return { ...named, choice: value, confidence, probabilities }
}

export async function startJudge() {
  const server = createServer(async (incoming, response) => {
    const raw = await text(incoming)
    const body = JSON.parse(raw)
    const isOpenAi = Array.isArray(body.questions)
    const questions = isOpenAi
      ? body.questions.map(question => readQuestion(question.name, question))
      : Object.entries(body.questions).map(([name, question]) => readQuestion(name, question))
    const state = isOpenAi ? JSON.parse(body.input) : body.state
    const request = { path: incoming.url, headers: incoming.headers, raw, body, state, questions, isClosed: false }
    judge.requests.push(request)
    response.once('close', () => (request.isClosed = true))
    if (judge.fault) return judge.fault(response)

    const { decide } = judge
    const answers = await Promise.all(
      questions.map(async question => writeAnswer(question, await decide(question, state), isOpenAi)),
    )
    const byName = Object.fromEntries(questions.map(({ name }, index) => [name, answers[index]]))
    const usage = { input_tokens: 300, output_tokens: 20 }
    respond(200, JSON.stringify({ model: body.model, usage, answers: isOpenAi ? answers : byName }))(response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const judge = {
    url: `http://127.0.0.1:${server.address().port}`,
    requests: [],
    decide: sensibly,
    /** When set, it gets each response in place of the answers. */
    fault: undefined,
    close() {
      server.close()
      server.closeAllConnections()
    },
  }
  return judge
}

export const respond =
  (status, body, type = 'application/json') =>
  response =>
    response.writeHead(status, { 'content-type': type }).end(body)

/** Gets the connection test right. */
export const sensibly = ({ kind }) => ({ 'yes-no': 0.99, choice: 'passed', score: 2 })[kind]
