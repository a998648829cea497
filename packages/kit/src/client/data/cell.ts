/** A value that lives outside React, in the shape that `useSyncExternalStore` reads. */
export function createCell<Value>(initial: Value) {
  const listeners = new Set<() => void>()
  let value = initial
  return {
    get: () => value,
    set: (next: Value): void => {
      value = next
      listeners.forEach(listener => listener())
    },
    subscribe: (listener: () => void): (() => void) => {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
  }
}
