import type { KeyboardEvent, ReactElement } from "react"
import { useText } from "./text.ts"

export const TABS = ["backends", "try", "options", "usage", "audit"] as const
export type Tab = (typeof TABS)[number]

export const Tabs = ({ current, onSelect }: { current: Tab; onSelect: (tab: Tab) => void }): ReactElement => {
  const t = useText()
  const onKeyDown = (event: KeyboardEvent): void => {
    const index = TABS.indexOf(current)
    const target = { ArrowLeft: index - 1, ArrowRight: (index + 1) % TABS.length, Home: 0, End: -1 }[event.key]
    const next = target === undefined ? undefined : TABS.at(target)
    if (next === undefined) return
    event.preventDefault()
    onSelect(next)
    document.getElementById(`sl-tab-${next}`)?.focus()
  }
  return (
    <div className="sl-tabs" role="tablist" aria-label={t("title")} onKeyDown={onKeyDown}>
      {TABS.map((tab) => (
        <button
          key={tab}
          id={`sl-tab-${tab}`}
          type="button"
          role="tab"
          aria-selected={tab === current}
          aria-controls={`sl-panel-${tab}`}
          tabIndex={tab === current ? 0 : -1}
          onClick={() => onSelect(tab)}
        >
          {t(`tab.${tab}`)}
        </button>
      ))}
    </div>
  )
}
