/** A task's files and images: checked before it is accepted, then put in its workspace and named to the model. */
import { constants } from 'node:fs'
import { copyFile, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { ImageMediaType } from '@deepseek-ai/dsh-attachment'
import type { ContentBlock } from '@deepseek-ai/dsh-llm'
import { messageOf, type ModelRef } from '@dsh-works/core'
import { service } from '@dsh-works/kit/host'
import { invalid } from '../../domain/errors.ts'
import { numberedName, safeName } from '../../domain/file-names.ts'
import type { Attachment } from '../../domain/task-request.ts'
import type { Host } from '../stores/index.ts'

export interface Input {
  name: string
  /** Bytes, or the path of a stored file. */
  content: Buffer | string
  /** Absent for a plain file; null for an image that the model cannot see. */
  image?: ContentBlock | null
}

/** By their first bytes: a client's word for the type, or its file name, is often missing or wrong. */
const IMAGE_SIGNATURES = { png: /^\x89PNG/, jpeg: /^\xff\xd8\xff/, gif: /^GIF8/, webp: /^RIFF.{4}WEBP/s }

export async function resolveInputs({ ctx, files }: Host, client: string, attachments: Attachment[], model: ModelRef) {
  const inputs: Input[] = []
  for (const { param, isImage, filename, content: given } of attachments) {
    const stored = 'fileId' in given ? files.get(given.fileId, client, `${param}.file_id`) : undefined
    const content = 'bytes' in given ? given.bytes : files.pathOf(stored!)
    const named = filename ?? stored?.filename ?? ''
    if (!isImage) {
      inputs.push({ name: safeName(named), content })
      continue
    }
    const data = typeof content === 'string' ? await readFile(content) : content
    const kind = Object.entries(IMAGE_SIGNATURES).find(([, start]) => start.test(data.toString('latin1', 0, 12)))?.[0]
    if (!kind) throw invalid(param, 'expected a PNG, JPEG, GIF or WebP image')
    const name = safeName(named, `image.${kind}`)
    // An image in the history of a text-only model would fail this task and every later one.
    const { inputModalities } = await service(ctx, 'llm').resolveModelInfo(model.provider, model.model)
    const save = () =>
      service(ctx, 'attachments')
        .saveImage({ data, name, mediaType: `image/${kind}` as ImageMediaType })
        .catch((error: unknown) => Promise.reject(invalid(param, messageOf(error))))
    inputs.push({
      name,
      content,
      image: inputModalities?.includes('image') ? { type: 'image', attachment: await save() } : null,
    })
  }
  return inputs
}

/** Never over a file that is there, nor through a link that an earlier task left. */
async function place(workspace: string, { name, content }: Input): Promise<string> {
  for (let copy = 1; ; copy++) {
    const free = numberedName(name, copy)
    const path = join(workspace, free)
    try {
      await (typeof content === 'string'
        ? copyFile(content, path, constants.COPYFILE_EXCL)
        : writeFile(path, content, { flag: 'wx' }))
      return free
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
    }
  }
}

/** Gives the message for the model. */
export async function placeInputs(
  workspace: string,
  prompt: string,
  inputs: readonly Input[],
  warn: (text: string) => void,
) {
  const lines: string[] = []
  for (const input of inputs) {
    const name = JSON.stringify(await place(workspace, input))
    if (input.image === null) warn(`The model takes no images, so ${name} reached it as a file only.`)
    lines.push(`- ${name}${input.image === null ? ' (an image, which you cannot see)' : ''}`)
  }
  const listing = lines.length > 0 && `Attached files, in your working directory:\n${lines.join('\n')}`
  const text: ContentBlock = { type: 'text', text: [prompt, listing].filter(Boolean).join('\n\n') }
  return [text, ...inputs.flatMap(({ image }) => image ?? [])]
}
