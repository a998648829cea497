/** How every plugin is built: one host module and one browser module, each with core, kit and libraries inside. */
import type { Options } from 'tsup'

/** For code that runs in Node. DSH's own packages must be the host's copies, so they are never bundled. */
export const nodeBundle = {
  format: 'esm',
  platform: 'node',
  target: 'node22',
  outDir: 'lib',
  removeNodeProtocol: false,
  external: [/^@deepseek-ai\//],
  // Bundled CommonJS libraries still call require() for Node's own modules.
  banner: {
    js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
  },
  silent: true,
} satisfies Options

export function pluginBundles(packageName: string): Options[] {
  return [
    // Not minified: DSH's gateway reads parameter names from the live functions.
    { ...nodeBundle, entry: { index: 'src/host/index.ts' }, clean: ['!client.js'] },
    {
      entry: { client: 'src/client/index.tsx' },
      format: 'cjs',
      platform: 'browser',
      target: 'es2022',
      outDir: 'lib',
      outExtension: () => ({ js: '.js' }),
      splitting: false,
      minify: true,
      silent: true,
      external: ['react', 'react/jsx-runtime', 'react-dom', 'react-dom/client'],
      loader: { '.css': 'text' },
      define: { 'process.env.NODE_ENV': '"production"' },
      banner: {
        js: `window.__ModuleLoader__.load({ id: ${JSON.stringify(packageName)}, factory(require) { const module = { exports: {} }, exports = module.exports;`,
      },
      footer: { js: 'return module.exports } });' },
    },
  ]
}
