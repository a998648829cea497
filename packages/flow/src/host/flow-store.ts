/** Stored flows and their versions. Every save names the revision that it replaces. */
import { randomBytes } from 'node:crypto'
import { flowCommandKey, type FlowDefinition, WorksError } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type { FlowDocument, FlowVersion, StoredFlow } from '../api.ts'
import { subflowKeys } from '../domain/bundle.ts'

const KEPT_VERSIONS = 200
/** Autosaves this close together make one version. */
const VERSION_SPAN_MS = 60_000

export const newId = (): string => randomBytes(6).toString('hex')

export const commandKeys = ({ nodes }: FlowDefinition): string[] =>
  nodes.flatMap(node => (node.type === 'command' ? flowCommandKey(node) : []))

interface Save {
  /** The flow to replace; otherwise a new one is made. */
  over?: { id: string; revision: number | undefined }
  origin: FlowVersion['origin']
  cwd?: string
}

const CURRENT = 'flows JOIN versions ON flow = id AND versions.revision = flows.revision'

export class FlowStore {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  list(): FlowVersion[] {
    const sql = `SELECT summary FROM ${CURRENT} ORDER BY summary ->> 'updatedAt' DESC`
    return this.store.all<{ summary: string }>(sql).map(({ summary }) => JSON.parse(summary))
  }

  /** By id, or else the last changed of that name. */
  find(wanted: string, revision?: number): StoredFlow | undefined {
    const read = (id: string) =>
      this.store.get<{ id: string; revision: number; cwd: string | null; document: string }>(
        `SELECT id, versions.revision, cwd, document FROM flows JOIN versions ON flow = id
         WHERE id = ? AND versions.revision = coalesce(?, flows.revision)`,
        id,
        revision ?? null,
      )
    const row =
      read(wanted) ?? read(this.list().find(({ name }) => name.toLowerCase() === wanted.toLowerCase())?.id ?? '')
    return row && { ...JSON.parse(row.document), id: row.id, revision: row.revision, cwd: row.cwd ?? undefined }
  }

  get(wanted: string, revision?: number): StoredFlow {
    const flow = this.find(wanted, revision)
    if (flow) return flow
    throw new WorksError('not-found', `There is no ${revision ? `version ${revision} of the ` : ''}flow "${wanted}".`)
  }

  save({ definition, authorised, pins }: FlowDocument, { over, origin, cwd }: Save): FlowVersion {
    const { store } = this
    const ids = new Set(definition.nodes.map(node => node.id))
    const document = JSON.stringify({
      definition,
      authorised: [...new Set(commandKeys(definition))].filter(key => authorised.includes(key)),
      pins: Object.fromEntries(Object.entries(pins).filter(([node]) => ids.has(node))),
    })
    return store.durably(() => {
      const id = over?.id ?? newId()
      const row = store.get<{ summary: string; document: string; opened_at: number }>(
        `SELECT summary, document, opened_at FROM ${CURRENT} WHERE id = ?`,
        id,
      )
      if (over && !row) throw new WorksError('not-found', `There is no flow "${id}". It may have been deleted.`)
      const last: FlowVersion | undefined = row && JSON.parse(row.summary)
      // A save whose answer was lost can be sent again.
      if (last && row!.document === document) return last
      if (last && last.revision !== over!.revision) {
        throw new WorksError(
          'conflict',
          `"${last.name}" was changed elsewhere, and is now at revision ${last.revision}.`,
        )
      }

      const { name, description, nodes } = definition
      const revision = (last?.revision ?? 0) + 1
      const now = new Date()
      const summary = { id, name, description, nodes: nodes.length, revision, origin, updatedAt: now.toISOString() }
      // The state before nodes were removed always stays.
      const absorbs =
        origin === 'edit' &&
        last?.origin === 'edit' &&
        last.revision > 1 &&
        last.nodes <= nodes.length &&
        now.getTime() - row!.opened_at < VERSION_SPAN_MS
      store.run(
        'INSERT INTO flows VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET revision = ?2',
        id,
        revision,
        cwd ?? null,
      )
      if (absorbs) store.run('DELETE FROM versions WHERE flow = ? AND revision = ?', id, last.revision)
      const openedAt = absorbs ? row!.opened_at : now.getTime()
      store.run(
        'INSERT INTO versions VALUES (?, ?, ?, ?, ?)',
        id,
        revision,
        openedAt,
        JSON.stringify(summary),
        document,
      )
      store.run(
        `DELETE FROM versions WHERE flow = ?1 AND revision <=
         (SELECT revision FROM versions WHERE flow = ?1 ORDER BY revision DESC LIMIT 1 OFFSET ${KEPT_VERSIONS})`,
        id,
      )
      store.touch('flows', `flow:${id}`)
      return summary
    })
  }

  versions(id: string, offset: number, limit: number): { total: number; items: FlowVersion[] } {
    const rows = this.store.all<{ summary: string }>(
      'SELECT summary FROM versions WHERE flow = ? ORDER BY revision DESC',
      id,
    )
    return { total: rows.length, items: rows.slice(offset, offset + limit).map(({ summary }) => JSON.parse(summary)) }
  }

  delete(wanted: string): void {
    this.store.durably(() => {
      const { id, definition } = this.get(wanted)
      const user = this.list().find(other => other.id !== id && subflowKeys(this.get(other.id).definition).includes(id))
      if (user)
        throw new WorksError('conflict', `"${user.name}" runs "${definition.name}" as a subflow. Change that first.`)
      this.store.run('DELETE FROM flows WHERE id = ?', id)
      this.store.touch('flows', `flow:${id}`)
    })
  }

  /** Makes the Flow view beside this session show this flow. */
  setFocus(sessionId: string, flowId: string): void {
    this.store.run('REPLACE INTO session_flows VALUES (?, ?, ?)', sessionId, flowId, Date.now())
    this.store.touch('focus')
  }

  focusOf(sessionId: string): { flowId: string; at: number } | undefined {
    return this.store.get('SELECT flow AS flowId, at FROM session_flows WHERE session = ?', sessionId)
  }
}
