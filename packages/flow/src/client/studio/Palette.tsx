/** The types of node. A press adds one after the selected node; a drag puts it where it is dropped. */
import type { FlowNode } from '@dsh-works/core'
import { Icon } from '@dsh-works/kit/client'
import type { Part } from '../../domain/edits.ts'
import { NODE_TYPES } from '../nodes.ts'
import { useText } from '../text/common.ts'

export const DRAGGED_TYPE = 'application/x-dsh-works-node'

export function Palette({ flow, onAdd }: { flow: Part; onAdd(type: FlowNode['type']): void }) {
  const t = useText()
  const hasInput = flow.nodes.some(({ type }) => type === 'input')
  return (
    <nav className="dwf-palette" aria-label={t.palette}>
      {(Object.keys(NODE_TYPES) as FlowNode['type'][]).map(type => (
        <button
          key={type}
          type="button"
          draggable
          data-type={type}
          title={t.typeHints[type]}
          disabled={type === 'input' && hasInput}
          onDragStart={event => event.dataTransfer.setData(DRAGGED_TYPE, type)}
          onClick={() => onAdd(type)}
        >
          <Icon path={NODE_TYPES[type].icon} size={18} />
          {t.types[type]}
        </button>
      ))}
    </nav>
  )
}
