export * from './card.ts'
export * from './limits.ts'
