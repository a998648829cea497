/** What a check expects, in words. */
import type { Check } from '@dsh-works/core'
import { textHook } from '@dsh-works/kit/client'

const en = {
  equals: (text: string) => `Equals “${text}”`,
  contains: (text: string) => `Contains “${text}”`,
  regex: (pattern: string) => `Matches ${pattern}`,
  json: 'Is valid JSON',
  jsonValue: (json: string) => `JSON equals ${json}`,
  jsonSchema: (json: string) => `JSON fits the schema ${json}`,
  number: (number: string) => `Number is ${number}`,
  choice: (option: string) => `Choice is ${option}`,
  rubric: (rubric: string) => `The judge agrees: ${rubric}`,
  file: (path: string) => `File ${path} exists`,
  tool: (name?: string) => `Calls ${name ?? 'a tool'}`,
  command: (command: string) => `Command succeeds: ${command}`,
  parts: { file: 'its text', 'tool-call': 'its arguments', command: 'its output' },
  anyCase: ', in any case',
  wholeWord: ', as a whole word',
  not: (text: string) => `Not: ${text}`,
}

const useWords = textHook(en, {
  equals: text => `等于“${text}”`,
  contains: text => `包含“${text}”`,
  regex: pattern => `匹配 ${pattern}`,
  json: '是合法的 JSON',
  jsonValue: json => `JSON 等于 ${json}`,
  jsonSchema: json => `JSON 符合 Schema ${json}`,
  number: number => `数值为 ${number}`,
  choice: option => `选项为 ${option}`,
  rubric: rubric => `裁判认可：${rubric}`,
  file: path => `文件 ${path} 存在`,
  tool: name => (name ? `调用了 ${name}` : '调用了工具'),
  command: command => `命令执行成功：${command}`,
  parts: { file: '其内容', 'tool-call': '其参数', command: '其输出' },
  anyCase: '，不区分大小写',
  wholeWord: '，全词匹配',
  not: text => `不应满足：${text}`,
})

function condition(check: Check, t: typeof en): string {
  switch (check.type) {
    case 'equals':
    case 'contains':
      return (
        t[check.type](check.value) +
        (check.ignoreCase ? t.anyCase : '') +
        ('wholeWord' in check && check.wholeWord ? t.wholeWord : '')
      )
    case 'regex':
      return t.regex(`/${check.value}/${check.flags ?? ''}`)
    case 'json': {
      const value = check.value !== undefined && t.jsonValue(JSON.stringify(check.value))
      const schema = check.schema && t.jsonSchema(JSON.stringify(check.schema))
      return [value, schema].filter(Boolean).join('; ') || t.json
    }
    case 'number':
      return t.number(check.tolerance ? `${check.value} ± ${check.tolerance}` : String(check.value))
    case 'choice': {
      const option = check.options?.[check.value.charCodeAt(0) - 65]
      return t.choice(option ? `${check.value} (${option})` : check.value)
    }
    case 'rubric':
      return t.rubric(check.value)
    case 'file':
      return t.file(check.path)
    case 'tool-call':
      return t.tool(check.name)
    case 'command':
      return t.command(check.command)
  }
}

function describe(check: Check, t: typeof en): string {
  const inner = 'expect' in check && check.expect ? `; ${t.parts[check.type]}: ${describe(check.expect, t)}` : ''
  const text = condition(check, t) + inner
  return check.negate ? t.not(text) : text
}

export function useCheckText() {
  const words = useWords()
  return (check: Check): string => describe(check, words)
}
