export { DEFAULT_MAX_BYTES, foldLines, foldLog } from './fold.ts'
export { LogReader } from './lines.ts'
