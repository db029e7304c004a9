import { createContext, useContext } from "react"
import { en } from "./en.ts"

export type Phrase = keyof typeof en

/** The shell's translator. It fills `{name}` from `values`. */
export type Translate = (phrase: Phrase, values?: Readonly<Record<string, string | number>>) => string

export const Text = createContext<Translate>((phrase) => en[phrase])

export const useText = (): Translate => useContext(Text)

/** An error's tag in words. The audit may hold tags that this version does not know. */
export const errorName = (t: Translate, tag: string): string =>
  `error.${tag}` in en ? t(`error.${tag}` as Phrase) : t("error.Defect")

/** A moment in the reader's time zone, with its day unless that is today. */
export const moment = (t: Translate, iso: string): string => {
  const date = new Date(iso)
  const isToday = date.toDateString() === new Date().toDateString()
  return date.toLocaleString(t("locale"), {
    ...(isToday ? { second: "2-digit" } : { month: "short", day: "numeric" }),
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  })
}

export const figure = (value: number): string => value.toLocaleString("en")
