/** Text in English and Chinese. A dictionary is a plain object, and a text with values in it is a function. */
import { createContext, useContext } from 'react'

export type Language = 'en' | 'zh'
export type Dictionary<Text> = Record<Language, Text>

/** Newer hosts have more languages than we do; those read English. */
export const languageOf = (locale: string): Language => (/^zh\b/i.test(locale) ? 'zh' : 'en')

export const LanguageContext = createContext<Language>('en')

export const useLanguage = (): Language => useContext(LanguageContext)

/** Makes the hook that gives the dictionary of DSH's current language. */
export function textHook<Text>(en: Text, zh: NoInfer<Text>): () => Text {
  return function useText() {
    return useLanguage() === 'zh' ? zh : en
  }
}

/** Both languages group digits in the same way. */
export const count = (value: number): string => value.toLocaleString('en')

export const plural = (value: number, one: string, many = `${one}s`): string =>
  `${count(value)} ${value === 1 ? one : many}`
