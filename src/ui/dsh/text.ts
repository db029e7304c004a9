import { createContext, useContext } from "react"
import type { Phrase, Translate as TranslateOf } from "../view/text.ts"
import type { en } from "./en.ts"

/** The shell's translator, which has the shared phrases and this page's own. */
export type Translate = TranslateOf<Phrase | keyof typeof en>

export const Text = createContext<Translate>((phrase) => phrase)

export const useText = (): Translate => useContext(Text)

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
