/**
 * Paths for workspaces that are made by the thousand. DSH keeps one folder of logs for each workspace, and looks
 * through all of them whenever any session starts, so each would slow every later session, the user's own too.
 * It names that folder after the path with "-" for "/": paths that differ only in those two signs share one.
 */
const STEPS = [...'abcdefghijk']

/** A relative path for workspace number `serial` of `series`. None lies in another, and 2,048 in a row share a folder of logs. */
export function workspacePath(series: string, serial: number): string {
  const steps = STEPS.map((letter, bit) => letter + ((serial >> bit) & 1 ? '/' : '-'))
  return `${series}-${serial >> STEPS.length}/${steps.join('')}workspace`
}
