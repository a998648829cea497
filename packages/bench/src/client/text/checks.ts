/** What a check expects, in words. */
import type { Check } from '@dsh-works/core'
import { textHook } from '@dsh-works/kit/client'

const en = {
  equals: (text: string) => `Equals “${text}”`,
  contains: (text: string) => `Contains “${text}”`,
  'starts-with': (text: string) => `Starts with “${text}”`,
  regex: (pattern: string) => `Matches ${pattern}`,
  json: 'Is valid JSON',
  jsonValue: (json: string) => `JSON equals ${json}`,
  jsonSchema: (json: string) => `JSON fits the schema ${json}`,
  number: (number: string) => `Number is ${number}`,
  choice: (option: string) => `Choice is ${option}`,
  words: (range: string) => `Word count is ${range}`,
  any: (checks: string[]) => `Any of: ${checks.join('; ')}`,
  all: (checks: string[], share?: string) => `${share ? `At least ${share}` : 'All'} of: ${checks.join('; ')}`,
  latency: (ms: number) => `Answers within ${ms} ms`,
  unsupported: (what: string) => `Not imported, so the case is skipped: ${what}`,
  scopes: { whole: ', as the whole answer', 'any-object': ', as any object in the answer' },
  exact: ', exactly',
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
  'starts-with': text => `以“${text}”开头`,
  regex: pattern => `匹配 ${pattern}`,
  json: '是合法的 JSON',
  jsonValue: json => `JSON 等于 ${json}`,
  jsonSchema: json => `JSON 符合 Schema ${json}`,
  number: number => `数值为 ${number}`,
  choice: option => `选项为 ${option}`,
  words: range => `词数为 ${range}`,
  any: checks => `满足任意一项：${checks.join('；')}`,
  all: (checks, share) => `${share ? `至少满足 ${share}` : '全部满足'}：${checks.join('；')}`,
  latency: ms => `在 ${ms} 毫秒内作答`,
  unsupported: what => `未能导入，该用例会被跳过：${what}`,
  scopes: { whole: '，须为整个回答', 'any-object': '，回答中任一对象即可' },
  exact: '，逐字符比较',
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
    case 'starts-with':
      return (
        t[check.type](check.value) +
        (check.type === 'equals' && check.exact ? t.exact : '') +
        (check.ignoreCase ? t.anyCase : '') +
        ('wholeWord' in check && check.wholeWord ? t.wholeWord : '')
      )
    case 'regex':
      return t.regex(`/${check.value}/${check.flags ?? ''}`)
    case 'json': {
      const value = check.value !== undefined && t.jsonValue(JSON.stringify(check.value))
      const schema = check.schema && t.jsonSchema(JSON.stringify(check.schema))
      return ([value, schema].filter(Boolean).join('; ') || t.json) + (check.scope ? t.scopes[check.scope] : '')
    }
    case 'number':
      return t.number(check.tolerance ? `${check.value} ± ${check.tolerance}` : String(check.value))
    case 'choice': {
      const option = check.options?.[check.value.charCodeAt(0) - 65]
      return t.choice(option ? `${check.value} (${option})` : check.value)
    }
    case 'label':
      return t.choice(`${check.value} (${check.options.join(' / ')})`)
    case 'words': {
      const { min, max } = check
      return t.words(
        max === undefined ? `≥ ${min}` : min === undefined ? `≤ ${max}` : [...new Set([min, max])].join('–'),
      )
    }
    case 'any':
    case 'all': {
      const members = check.checks
        .map(member => describe(member, t))
        .map((text, at) => ('checks' in check.checks[at]! ? `(${text})` : text))
      const share =
        check.type === 'all' && check.threshold !== undefined
          ? `${Number((check.threshold * 100).toFixed(2))}%`
          : undefined
      return t[check.type](members, share)
    }
    case 'latency':
      return t.latency(check.maxMs)
    case 'unsupported':
    case 'rubric':
      return t[check.type](check.value)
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
