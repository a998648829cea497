import { pluginBundles } from '@dsh-works/kit/tsup'

export default pluginBundles('@dsh-works/jev')
