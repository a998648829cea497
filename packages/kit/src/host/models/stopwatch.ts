/** Times what arrives from the network, and knows how far the host's other work may have delayed each reading. */

export interface Stamp {
  atMs: number
  /** For how long the host had been busy. What was read may have arrived this much earlier. */
  lagMs: number
  /** False when the host had not been idle since the stamp before: what was read was already waiting. */
  wasAwaited: boolean
}

const idleMs = () => performance.nodeTiming.idleTime
const busyMs = () => performance.now() - idleMs()

export function startStopwatch(): { stamp(): Stamp; stop(): void } {
  // What is read in one turn of the event loop can have arrived during the turn before, so two turns are kept.
  let turns: [number, number] = [busyMs(), busyMs()]
  const timer = setInterval(() => (turns = [turns[1], busyMs()]), 1)
  let idleBefore: number | undefined
  return {
    stamp() {
      const wasAwaited = idleMs() !== idleBefore
      idleBefore = idleMs()
      return { atMs: performance.now(), lagMs: busyMs() - turns[0], wasAwaited }
    },
    stop: () => clearInterval(timer),
  }
}
