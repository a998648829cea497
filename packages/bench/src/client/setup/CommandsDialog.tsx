/** Shows an imported suite's commands, with the files that they may execute, before a run authorises them. */
import { Button, Dialog, Loaded, Notice } from '@dsh-works/kit/client'
import { type ReactNode, useState } from 'react'
import type { SuiteSummary } from '../../api.ts'
import { useApi } from '../hooks.ts'
import { Folded, Quote } from '../parts.tsx'
import { useSetupText } from '../text/setup.ts'
import { useSuiteText } from '../text/suites.ts'

/** Characters that draw nothing or reorder their neighbours could make a command look like another. */
const reveal = (text: string) =>
  text.replace(/(?![\t\n]|\r\n)[\p{Cc}\p{Cf}]/gu, hidden => `\\u{${hidden.codePointAt(0)!.toString(16)}}`)

const SHOWN_AT_ONCE = 50

/** Renders a long list a part at a time, and says how much is left. */
function InParts<Item>({ items, children }: { items: Item[]; children(item: Item, index: number): ReactNode }) {
  const t = useSuiteText()
  const [shown, setShown] = useState(SHOWN_AT_ONCE)
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && <Button onClick={() => setShown(shown * 2)}>{t.showMore(items.length - shown)}</Button>}
    </>
  )
}

/** Leave for commands holds for the suite as it was shown. */
export interface Consent {
  allowCommands?: boolean
  suiteRevision?: string
}

interface CommandsDialogProps {
  suite: SuiteSummary
  onRun(consent: Consent): void
  onClose(): void
}

export function CommandsDialog({ suite, onRun, onClose }: CommandsDialogProps) {
  const t = useSetupText()
  const words = useSuiteText()
  const query = useApi('benchmark.suites/commands', { id: suite.id })
  const actions = (
    <>
      <Button onClick={() => onRun({})}>{t.runWithoutCommands}</Button>
      <Button
        variant="primary"
        disabled={!query.data || query.isFetching}
        onClick={() => onRun({ allowCommands: true, suiteRevision: query.data!.revision })}
      >
        {t.authorise}
      </Button>
    </>
  )
  return (
    <Dialog title={t.commandsTitle} size="large" onClose={onClose} actions={actions}>
      <Notice tone="warning">{t.commandsWarning}</Notice>
      <p className="dw-muted">{t.commandsSkipped(suite.commandCases)}</p>
      <Loaded query={query}>
        {({ commands }) => {
          // An import's runner is the same for many commands. Each text is shown in full where it first occurs.
          const firstUse = new Map(
            commands.flatMap(({ files }, index) => Object.values(files).map(text => [text, index] as const)).reverse(),
          )
          return (
            <div className="dwb-commands dw-stack">
              <InParts items={commands}>
                {({ command, files, caseIds, otherData }, index) => (
                  <div key={index} className="dwb-card dw-stack">
                    <Quote code label={t.commandOf(caseIds)} text={reveal(command)} />
                    {Object.entries(files)
                      .sort(([, a], [, b]) => a.length - b.length)
                      .map(([path, text]) => {
                        const file = <Quote key={path} code label={reveal(path)} text={reveal(text)} />
                        return firstUse.get(text) === index ? (
                          file
                        ) : (
                          <Folded key={path} summary={words.asAbove(reveal(path))}>
                            {file}
                          </Folded>
                        )
                      })}
                    {otherData && (
                      <Folded summary={words.otherData(otherData.length)}>
                        <InParts items={otherData}>
                          {({ caseId, path, text }, at) => (
                            <Quote key={at} code label={reveal(`${caseId}: ${path}`)} text={reveal(text)} />
                          )}
                        </InParts>
                      </Folded>
                    )}
                  </div>
                )}
              </InParts>
            </div>
          )
        }}
      </Loaded>
    </Dialog>
  )
}
