/** The two parts of Nunjucks that run no template as code. */
declare module 'nunjucks/src/parser.js' {
  const parser: { parse(source: string): unknown }
  export default parser
}

declare module 'nunjucks/src/filters.js' {
  const filters: Record<string, (...values: unknown[]) => unknown>
  export default filters
}
