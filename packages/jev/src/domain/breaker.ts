/** Spares the agent a wait for a judge that keeps failing. Each pause is twice the one before, until a call succeeds. */

const MAX_DOUBLINGS = 4

export class Breaker {
  private failures = 0
  private pauses = 0
  /** When the next call may go out; 0 while calls go freely. */
  resumesAt = 0

  /** After a pause one call goes through, and the others wait until its deadline to see how it fares. */
  admits(now: number, deadlineMs: number): boolean {
    if (now < this.resumesAt) return false
    if (this.resumesAt > 0) this.resumesAt = now + deadlineMs
    return true
  }

  succeeded(): void {
    this.failures = this.pauses = this.resumesAt = 0
  }

  /** Calls that were in flight together when the pause began do not lengthen it. */
  failed(now: number, startedPaused: boolean, limits: { failures: number; pauseSeconds: number }): void {
    if (++this.failures < limits.failures || (this.resumesAt > 0 && !startedPaused)) return
    this.resumesAt = now + limits.pauseSeconds * 1000 * 2 ** Math.min(this.pauses++, MAX_DOUBLINGS)
  }
}
