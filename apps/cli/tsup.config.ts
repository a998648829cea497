import { nodeBundle } from '@dsh-works/kit/tsup'

export default { ...nodeBundle, entry: ['src/main.ts'], clean: true }
