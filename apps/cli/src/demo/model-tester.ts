import type { Reply, ScriptedRequest } from '@dsh-works/scripted-model'

export const testerReply = (_request: ScriptedRequest): Reply | undefined => undefined
