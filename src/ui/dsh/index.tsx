// The browser half: one section of DSH's settings. React comes from the shell.
import type { ComponentType } from "react"
import { en as sharedEn } from "../view/en.ts"
import { zh as sharedZh } from "../view/zh.ts"
import { en } from "./en.ts"
import { Page } from "./page.tsx"
import type { Translate } from "./text.ts"
import { zh } from "./zh.ts"

interface Shell {
  effect(start: () => unknown): unknown
  readonly locale: {
    register(namespace: string, languages: Readonly<Record<string, object>>): unknown
    bind(namespace: string): Translate
  }
  readonly slots: {
    inject(name: string, register: () => unknown): unknown
    register(
      section: { name: string; id: string; order: number; label: () => string; locale: string },
      component: ComponentType<{ readonly t: Translate }>,
    ): unknown
  }
}

const ID = "searchlayer"
const SLOT = "settings.section"

export const inject = ["slots", "locale"]

export function apply(shell: Shell): void {
  shell.effect(() => shell.locale.register(ID, { en: { ...sharedEn, ...en }, zh: { ...sharedZh, ...zh } }))
  const t = shell.locale.bind(ID)
  shell.slots.inject(SLOT, () =>
    shell.slots.register({ name: SLOT, id: ID, order: 35, label: () => t("title"), locale: ID }, Page),
  )
}
