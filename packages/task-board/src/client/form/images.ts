/** Pasted and dropped images on their way to the host. */
import { TASK_IMAGE_TYPES, type TaskImage } from '@dsh-works/core'
import { useMutation } from '@tanstack/react-query'
import { useCall } from '../hooks.ts'
import { useFormText } from '../text/form.ts'

/** What DSH takes by default. A screenshot of a dense display is larger. */
const MAX_SIDE = 2_000
const MAX_BYTES = 3.5 * 1024 * 1024

async function fitted(file: File): Promise<Blob> {
  // The host says what is wrong with a file that is no image.
  const bitmap = await createImageBitmap(file).catch(() => undefined)
  const scale = bitmap ? Math.min(1, MAX_SIDE / Math.max(bitmap.width, bitmap.height)) : 1
  if (!bitmap || (scale === 1 && file.size <= MAX_BYTES)) return file
  const side = (length: number) => Math.max(1, Math.round(length * scale))
  const canvas = new OffscreenCanvas(side(bitmap.width), side(bitmap.height))
  Object.assign(canvas.getContext('2d')!, { imageSmoothingQuality: 'high' }).drawImage(
    bitmap,
    0,
    0,
    canvas.width,
    canvas.height,
  )
  const lossless = await canvas.convertToBlob({ type: 'image/png' })
  return lossless.size <= MAX_BYTES ? lossless : canvas.convertToBlob({ type: 'image/jpeg', quality: 0.85 })
}

const base64Of = (blob: Blob) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader()
    reader.addEventListener('load', () => resolve(String(reader.result).replace(/^.*?,/, '')))
    reader.addEventListener('error', () => reject(reader.error))
    reader.readAsDataURL(blob)
  })

/** `mutate(files)` stores each image that it can, and then fails with the names of the others. */
export function useImageUpload(onAdded: (image: TaskImage) => void) {
  const t = useFormText()
  const call = useCall()
  const isImage = ({ type }: Blob) => TASK_IMAGE_TYPES.some(known => known === type)
  return useMutation({
    async mutationFn(files: File[]) {
      for (const file of files.filter(isImage)) {
        const blob = await fitted(file)
        const mediaType = blob.type as TaskImage['mediaType']
        onAdded(
          await call('taskBoard/addImage', { name: file.name.slice(-300), mediaType, data: await base64Of(blob) }),
        )
      }
      const others = files.filter(file => !isImage(file))
      if (others.length > 0) throw new Error(t.notAnImage(others.map(({ name }) => name).join(', ')))
    },
  })
}
