/** A harness's skills: written here, or added as a whole folder. */
import { Button, Failure, TextArea } from '@dsh-works/kit/client'
import { useMutation } from '@tanstack/react-query'
import { useRef } from 'react'
import type { Skill, SkillFile } from '../../domain/harness.ts'
import { MANIFEST, MAX_BODY_BYTES, MAX_SKILL_FILES } from '../../domain/limits.ts'
import { Section } from '../parts.tsx'
import { Entries } from './Entries.tsx'
import { useHarnessText } from './text.ts'

const isManifest = ({ path }: SkillFile) => path === MANIFEST

async function readFile(file: File): Promise<SkillFile> {
  const path = file.webkitRelativePath.replace(/^[^/]*\//, '')
  if (path === MANIFEST) return { path, content: await file.text() }
  const bytes = Array.from(new Uint8Array(await file.arrayBuffer()), byte => String.fromCharCode(byte))
  return { path, content_b64: btoa(bytes.join('')) }
}

function manifestText(files: SkillFile[]): string {
  const { content, content_b64 = '' } = files.find(isManifest) ?? {}
  return content ?? new TextDecoder().decode(Uint8Array.from(atob(content_b64), letter => letter.charCodeAt(0)))
}

export function SkillFields({ skills, onChange }: { skills: Skill[]; onChange(skills: Skill[]): void }) {
  const t = useHarnessText()
  const picker = useRef<HTMLInputElement>(null)
  const addFolder = useMutation({
    async mutationFn(picked: File[]): Promise<Skill> {
      const files = picked.filter(file => !/\/(?:\.git\/|\.DS_Store$)/.test(file.webkitRelativePath))
      if (files.length > MAX_SKILL_FILES || files.reduce((sum, { size }) => sum + size, 0) > MAX_BODY_BYTES) {
        throw new Error(t.folderTooLarge(MAX_SKILL_FILES, MAX_BODY_BYTES / 1024 / 1024))
      }
      const contents = await Promise.all(files.map(readFile))
      if (!contents.some(isManifest)) throw new Error(t.noManifest)
      return { name: files[0]!.webkitRelativePath.split('/')[0]!, enabled: true, files: contents }
    },
    onSuccess: skill => onChange([...skills, skill]),
  })
  const add = (
    <>
      <Button small icon="upload" busy={addFolder.isPending} onClick={() => picker.current!.click()}>
        {t.addFolder}
      </Button>
      <Button small icon="plus" onClick={() => onChange([...skills, { name: '', enabled: true, files: [] }])}>
        {t.addSkill}
      </Button>
    </>
  )
  return (
    <Section title={t.skills} aside={add}>
      <input
        ref={picker}
        type="file"
        hidden
        {...{ webkitdirectory: '' }}
        onChange={({ target }) => {
          addFolder.mutate(Array.from(target.files ?? []))
          target.value = ''
        }}
      />
      <Failure error={addFolder.error} />
      <Entries entries={skills} nameLabel={t.skillName} onChange={onChange}>
        {({ files }, change) => {
          const others = files.filter(file => !isManifest(file))
          return (
            <TextArea
              label={MANIFEST}
              hint={others.length > 0 ? t.otherFiles(others.length) : undefined}
              placeholder={t.manifestExample}
              value={manifestText(files)}
              onChange={content => change({ files: content ? [{ path: MANIFEST, content }, ...others] : others })}
            />
          )
        }}
      </Entries>
    </Section>
  )
}
