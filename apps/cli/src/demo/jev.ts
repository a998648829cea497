import type { Reply, ScriptedRequest } from '@dsh-works/scripted-model'

export const jevReply = (_request: ScriptedRequest): Reply | undefined => undefined
