/** Shows an imported suite's commands, with the files that they may execute, before a run authorises them. */
import { Button, Dialog, Loaded, Notice } from '@dsh-works/kit/client'
import type { SuiteSummary } from '../../api.ts'
import { useApi } from '../hooks.ts'
import { Quote } from '../parts.tsx'
import { useSetupText } from '../text/setup.ts'

/** Characters that draw nothing or reorder their neighbours could make a command look like another. */
const reveal = (text: string) =>
  text.replace(/(?![\t\n]|\r\n)[\p{Cc}\p{Cf}]/gu, hidden => `\\u{${hidden.codePointAt(0)!.toString(16)}}`)

interface CommandsDialogProps {
  suite: SuiteSummary
  onRun(allowCommands: boolean): void
  onClose(): void
}

export function CommandsDialog({ suite, onRun, onClose }: CommandsDialogProps) {
  const t = useSetupText()
  const query = useApi('benchmark.suites/commands', { id: suite.id })
  const actions = (
    <>
      <Button onClick={() => onRun(false)}>{t.runWithoutCommands}</Button>
      <Button variant="primary" disabled={!query.data} onClick={() => onRun(true)}>
        {t.authorise}
      </Button>
    </>
  )
  return (
    <Dialog title={t.commandsTitle} size="large" onClose={onClose} actions={actions}>
      <Notice tone="warning">{t.commandsWarning}</Notice>
      <p className="dw-muted">{t.commandsSkipped(suite.commandCases)}</p>
      <Loaded query={query}>
        {commands => (
          <ul className="dwb-commands dw-stack">
            {commands.map(({ command, files, caseIds }, index) => (
              <li key={index} className="dwb-card dw-stack">
                <Quote code label={t.commandOf(caseIds)} text={reveal(command)} />
                {Object.entries(files).map(([path, text]) => (
                  <Quote key={path} code label={reveal(path)} text={reveal(text)} />
                ))}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Dialog>
  )
}
