/** Message content, which both protocols give as a string or as a list of blocks. */

export interface Block {
  type: string
  text?: string
  content?: Content
}

export type Content = string | Block[] | null | undefined

export const textOf = (content: Content): string =>
  typeof content === 'string' ? content : (content ?? []).flatMap(block => block.text ?? []).join('\n')
