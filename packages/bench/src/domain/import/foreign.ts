/** Recognises files that would be misread as ours, and says what they are. */
import { refusal } from '@dsh-works/kit/documents/text'

export function refuseForeignText(text: string, filename: string): void {
  if (text.startsWith('version https://git-lfs.')) {
    throw refusal(filename, 'this is a Git LFS pointer, not the data. Run "git lfs pull", or download the file itself.')
  }
  if (text.includes('\0')) throw refusal(filename, 'this is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").')
  if (/^\s*<(?:!doctype )?html/i.test(text)) throw refusal(filename, 'this is a web page. Download the raw file.')
}
