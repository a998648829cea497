/** The task's reference images. Pasting and dropping work anywhere in the form; this also offers a file chooser. */
import { TASK_IMAGE_TYPES, type TaskImage } from '@dsh-works/core'
import { Button, Failure, IconButton } from '@dsh-works/kit/client'
import { useRef } from 'react'
import { Picture } from '../parts.tsx'
import { useText } from '../text/common.ts'
import { useFormText } from '../text/form.ts'
import type { useImageUpload } from './images.ts'

interface ImageFieldProps {
  images: TaskImage[]
  upload: ReturnType<typeof useImageUpload>
  onChange(images: TaskImage[]): void
}

export function ImageField({ images, upload, onChange }: ImageFieldProps) {
  const t = useFormText()
  const chooser = useRef<HTMLInputElement>(null)
  return (
    <fieldset className="dw-field">
      <legend>{useText().images}</legend>
      <div className="dwt-images dwt-dropzone">
        {images.map(image => (
          <figure key={image.id}>
            <Picture image={image} />
            <IconButton
              icon="close"
              label={t.remove(image.name)}
              onClick={() => onChange(images.filter(each => each !== image))}
            />
          </figure>
        ))}
        <Button small icon="plus" busy={upload.isPending} onClick={() => chooser.current!.click()}>
          {t.addImage}
        </Button>
        <small>{t.imageHint}</small>
        <input
          ref={chooser}
          type="file"
          hidden
          multiple
          accept={TASK_IMAGE_TYPES.join()}
          onChange={({ target }) => {
            upload.mutate(Array.from(target.files!))
            target.value = ''
          }}
        />
      </div>
      <Failure error={upload.error} />
    </fieldset>
  )
}
