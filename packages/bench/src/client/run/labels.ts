/** Finds each dot of a chart a place for its label. All lengths are in pixels. */

export interface Point {
  x: number
  y: number
}

/** A label's side, with the gap around it. */
export const LABEL_SIZE = 22
const DOT_CLEARANCE = 15
/** How far a label's centre may lie above the plot, where there is room. */
const HEADROOM = 8
const REACH = 12

/** Places to try around a dot, the nearest first, and of those the ones to the right. */
const OFFSETS = Array.from({ length: 2 * REACH + 1 }, (_, at) => at - REACH)
  .map(step => step && Math.sign(step) * (DOT_CLEARANCE + 1 + (Math.abs(step) - 1) * LABEL_SIZE))
  .flatMap((x, _at, all) => all.map(y => ({ x, y })))
  .sort((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y) || b.x - a.x || b.y - a.y)

const isWithin = (a: Point, b: Point, distance: number) =>
  Math.abs(a.x - b.x) < distance && Math.abs(a.y - b.y) < distance

/** The centres of the labels: inside the plot, and over no dot and no other label. */
export function placeLabels(dots: readonly Point[], plot: Point): Point[] {
  const placed: Point[] = []
  const isFree = (place: Point) =>
    place.x >= LABEL_SIZE / 2 &&
    place.x <= plot.x &&
    place.y >= 0 &&
    place.y <= plot.y + HEADROOM &&
    !dots.some(dot => isWithin(dot, place, DOT_CLEARANCE)) &&
    !placed.some(label => isWithin(label, place, LABEL_SIZE))
  for (const dot of dots) placed.push(OFFSETS.map(({ x, y }) => ({ x: dot.x + x, y: dot.y + y })).find(isFree) ?? dot)
  return placed
}
