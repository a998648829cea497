/** The board's API as hooks, with the topic that keeps each answer fresh. */
import type { ResultOf } from '@dsh-works/kit'
import { apiHooks } from '@dsh-works/kit/client'
import type { TaskBoardApi } from '../api.ts'

const cardTopic = ({ id }: { id: string }) => `card:${id}`

export const { useAction, useApi, useCall, useQueryOf } = apiHooks<TaskBoardApi>({
  'taskBoard/summary': () => 'board',
  'taskBoard/folders': () => 'board',
  'taskBoard/list': () => 'board',
  'taskBoard/column': ({ status }) => `column:${status}`,
  'taskBoard/get': cardTopic,
  'taskBoard/rounds': cardTopic,
  'taskBoard/log': cardTopic,
  'taskBoard/atStake': cardTopic,
  'taskBoard/repository': () => 'repositories',
})

export type Card = ResultOf<TaskBoardApi, 'taskBoard/get'>
export type Summary = ResultOf<TaskBoardApi, 'taskBoard/summary'>
