import type { Reply, ScriptedRequest } from '@dsh-works/scripted-model'

export const taskReply = (_request: ScriptedRequest): Reply | undefined => undefined
