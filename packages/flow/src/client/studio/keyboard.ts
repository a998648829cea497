/** The Studio's shortcuts and its clipboard. They hold while the focus is in the Studio, and not in a text field. */
import { type RefObject, useEffect } from 'react'
import { idsOf, partOf } from '../../domain/edits.ts'
import type { Selection } from '../canvas/Canvas.tsx'
import { type Actions, partIn } from './actions.ts'
import type { Editor } from './editor.ts'

interface Keyboard {
  editor: Editor
  actions: Actions
  selection: Selection
  select(selection: Selection): void
  onRun(): void
  onHelp(): void
}

export function useKeyboard(root: RefObject<HTMLElement>, keyboard: Keyboard): void {
  const { editor, actions, selection, select, onRun, onHelp } = keyboard
  useEffect(() => {
    const flow = () => editor.state.document.definition
    const isOurs = (where = 'input, textarea, select, dialog, [popover]') =>
      root.current?.contains(document.activeElement) && !document.activeElement!.closest(where)
    const shortcuts: Record<string, () => void> = {
      'mod+z': () => editor.undo(),
      'mod+shift+z': () => editor.redo(),
      'mod+y': () => editor.redo(),
      'mod+a': () => select(idsOf(flow())),
      'mod+d': () => actions.paste(partOf(flow(), selection)),
      'mod+enter': onRun,
      delete: () => actions.remove(selection),
      backspace: () => actions.remove(selection),
      escape: () => select(new Set()),
      l: actions.tidy,
      f: actions.fit,
      'shift+?': onHelp,
    }

    function onKeyDown(event: KeyboardEvent): void {
      const name = `${event.ctrlKey || event.metaKey ? 'mod+' : ''}${event.shiftKey ? 'shift+' : ''}${event.key?.toLowerCase()}`
      if (event.isComposing || event.altKey || !shortcuts[name]) return
      if (!isOurs(name === 'mod+enter' ? 'dialog' : undefined)) return
      event.preventDefault()
      shortcuts[name]()
    }

    function onCopy(event: ClipboardEvent): void {
      const part = partOf(flow(), selection)
      if (!isOurs() || part.nodes.length === 0 || getSelection()?.toString()) return
      event.preventDefault()
      event.clipboardData?.setData('text/plain', JSON.stringify(part, null, 2))
      if (event.type === 'cut') actions.remove(selection)
    }

    function onPaste(event: ClipboardEvent): void {
      const part = isOurs() && partIn(event.clipboardData?.getData('text/plain') ?? '')
      if (!part) return
      event.preventDefault()
      actions.paste(part)
    }

    const listening = new AbortController()
    const options = { signal: listening.signal }
    document.addEventListener('keydown', onKeyDown, options)
    document.addEventListener('copy', onCopy, options)
    document.addEventListener('cut', onCopy, options)
    document.addEventListener('paste', onPaste, options)
    return () => listening.abort()
  }, [root, editor, actions, selection, select, onRun, onHelp])
}
