/** Times one run of LangGraph or Mastra with no-op nodes and a file-backed store. They are installed in the working directory. */
import assert from 'node:assert/strict'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { MAP_CONCURRENCY, range, report } from './shapes.ts'

const [shape, count, folder, engine] = process.argv.slice(2)
const size = Number(count)
const load = createRequire(join(process.cwd(), 'package.json'))

/** Each gives a function that runs the graph and counts the nodes that ran. */
const ENGINES = {
  async langgraph() {
    const { Annotation, END, Send, START, StateGraph } = load('@langchain/langgraph')
    const { SqliteSaver } = load('@langchain/langgraph-checkpoint-sqlite')
    const done = Annotation({ reducer: (sum, more) => sum + more, default: () => 0 })
    const graph = new StateGraph(Annotation.Root({ done }))
    const work = async () => ({ done: 1 })
    if (shape === 'map') {
      graph.addNode('each', work).addEdge('each', END)
      graph.addConditionalEdges(START, () => range(size).map(item => new Send('each', { item })))
    } else {
      for (const index of range(size))
        graph.addNode(`n${index}`, work).addEdge(index === 0 ? START : `n${index - 1}`, `n${index}`)
      graph.addEdge(`n${size - 1}`, END)
    }
    const compiled = graph.compile({ checkpointer: SqliteSaver.fromConnString(join(folder, 'graph.sqlite')) })
    const options = { configurable: { thread_id: 'run' }, recursionLimit: size + 10, durability: 'sync' }
    return async () => (await compiled.invoke({}, options)).done
  },

  async mastra() {
    const { Mastra } = load('@mastra/core/mastra')
    const { createStep, createWorkflow } = load('@mastra/core/workflows')
    const { LibSQLStore } = load('@mastra/libsql')
    const { z } = load('zod')
    const schemas = { inputSchema: z.any(), outputSchema: z.any() }
    const step = id => createStep({ id, ...schemas, execute: async ({ inputData }) => inputData + 1 })
    const workflow = createWorkflow({ id: 'flow', ...schemas })
    if (shape === 'map') workflow.foreach(step('each'), { concurrency: MAP_CONCURRENCY })
    else for (const index of range(size)) workflow.then(step(`n${index}`))
    workflow.commit()
    const storage = new LibSQLStore({ id: 'store', url: `file:${join(folder, 'mastra.sqlite')}` })
    const run = await new Mastra({ workflows: { workflow }, storage, logger: false })
      .getWorkflow('workflow')
      .createRun()
    return async () => {
      const { result } = await run.start({ inputData: shape === 'map' ? range(size) : 0 })
      return shape === 'map' ? result.length : result
    }
  },
}

assert.equal(await report(await ENGINES[engine]()), size)
