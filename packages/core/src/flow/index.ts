export * from './definition.ts'
export * from './limits.ts'
export * from './run.ts'
export * from './rules.ts'
