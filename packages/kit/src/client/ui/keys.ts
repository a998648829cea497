/** Keyboard rules that several components share. */
import type { KeyboardEvent } from 'react'

/** Whether a key belongs to an input method. Safari ends the composition before its last key, which has code 229. */
export const isComposing = (event: KeyboardEvent): boolean => event.nativeEvent.isComposing || event.keyCode === 229

const STEPS = {
  horizontal: { ArrowLeft: -1, ArrowRight: 1 },
  vertical: { ArrowUp: -1, ArrowDown: 1 },
} as Record<'horizontal' | 'vertical', Record<string, number>>

/** Where an arrow key leads in a list that wraps around; undefined for any other key. */
export function stepByArrow(event: KeyboardEvent, axis: keyof typeof STEPS, index: number, length: number) {
  const step = STEPS[axis][event.key]
  if (step === undefined || length === 0) return undefined
  event.preventDefault()
  return (index + step + length) % length
}

/** Moves the focus from a button to the sibling that an arrow key points at, and gives that sibling. */
export function focusSibling(event: KeyboardEvent<HTMLElement>, axis: keyof typeof STEPS): HTMLElement | undefined {
  const siblings = Array.from(event.currentTarget.parentElement!.children) as HTMLElement[]
  const next = siblings[stepByArrow(event, axis, siblings.indexOf(event.currentTarget), siblings.length) ?? -1]
  next?.focus()
  return next
}
