// The view model is worded here once for both pages and the terminal. A browser loads it, so it needs neither Node nor Effect.
import { en } from "./en.ts"
import { zh } from "./zh.ts"

export type Phrase = keyof typeof en

/** Fills `{name}` from `values`, as DSH's own translator does. */
export type Translate<Name = Phrase> = (phrase: Name, values?: Readonly<Record<string, string | number>>) => string

export type Language = "en" | "zh"

export const translator =
  (language: Language): Translate =>
  (phrase, values = {}) =>
    ({ en, zh })[language][phrase].replace(/\{(\w+)\}/g, (blank, name: string) => String(values[name] ?? blank))

/** For a name that comes from data, such as an error's tag, which this version may have no words for. */
export const isPhrase = (name: string): name is Phrase => Object.hasOwn(en, name)

export type Tone = "good" | "warn" | "bad" | "quiet"

/** Some words, and how alarming they are. */
export interface Toned {
  readonly tone: Tone
  readonly text: string
}

/** Gives the name that people know a backend by. */
export type LabelOf = (id: string) => string

export const sentences = (t: Translate, all: ReadonlyArray<string | false | undefined>): string =>
  all.filter(Boolean).join(t("betweenSentences"))
