/** Abort signals for parts of a run. */
import { setMaxListeners } from 'node:events'

/** A signal that follows `parent` and can also be aborted alone. Call `release` when its work has ended. */
export function branchOff(parent: AbortSignal) {
  const controller = new AbortController()
  const abort = (reason: unknown) => controller.abort(reason)
  const follow = () => abort(parent.reason)
  if (parent.aborted) follow()
  else parent.addEventListener('abort', follow)
  setMaxListeners(0, controller.signal)
  return { signal: controller.signal, abort, release: () => parent.removeEventListener('abort', follow) }
}
