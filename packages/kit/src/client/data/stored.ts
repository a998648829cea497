/** State that outlives its component and a reload. Each browser tab keeps its own. */
import { useEffect, useState } from 'react'

/** Put a version in `key`, and raise it when the shape changes. Never store a secret. */
export function useStoredState<State extends object>(key: string, initial: State) {
  const [state, setState] = useState<State>(() => {
    try {
      return { ...initial, ...JSON.parse(sessionStorage.getItem(key) ?? '{}') }
    } catch {
      return initial
    }
  })
  useEffect(() => {
    try {
      sessionStorage.setItem(key, JSON.stringify(state))
    } catch {
      // Storage is full or forbidden; the state still serves until the view closes.
    }
  }, [key, state])
  return [state, setState] as const
}
