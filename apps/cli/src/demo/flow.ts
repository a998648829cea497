import type { Reply, ScriptedRequest } from '@dsh-works/scripted-model'

export const flowReply = (_request: ScriptedRequest): Reply | undefined => undefined
