export * from './api/files.ts'
export * from './api/method.ts'
export * from './api/schemas.ts'
