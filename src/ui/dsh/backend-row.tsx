import { type ReactElement, useState } from "react"
import { backendRow } from "../view/backends.ts"
import { termsOf } from "../view/summary.ts"
import type { BackendView } from "./protocol.ts"
import { Badge, Switch } from "./controls.tsx"
import { KeyForm } from "./key-form.tsx"
import { type Translate, useText } from "./text.ts"

const sourcesOf = (t: Translate, { slot, keySources }: BackendView): Array<string> =>
  keySources.map((name) => t(name === slot.name && slot.holder ? `source.${slot.holder}` : "source.config", { name }))

/** What it would take to use a backend, where its state does not say. */
const adviceOn = (
  t: Translate,
  { permitted, selfHosted, direct, onceNamed, state }: BackendView,
): string | undefined => {
  if (!permitted) return t(selfHosted ? "needsBaseUrl" : direct ? "needsNaming" : "leftOut")
  return state === "off" && onceNamed ? t(`onceNamed.${onceNamed}`) : undefined
}

const Move = ({ label, path, move }: { label: string; path: string; move: (() => void) | undefined }): ReactElement => (
  <button type="button" className="sl-icon" aria-label={label} title={label} aria-disabled={!move} onClick={move}>
    <svg viewBox="0 0 16 16" aria-hidden="true">
      <path d={path} />
    </svg>
  </button>
)

interface Props {
  readonly backend: BackendView
  readonly name: string
  readonly isHidden: boolean
  readonly moves: Readonly<Record<"up" | "down", (() => void) | undefined>> | undefined
  readonly onSwitch: (enabled: boolean) => void
  readonly onChange: () => void
}

export const BackendRow = ({ backend, name, isHidden, moves, onSwitch, onChange }: Props): ReactElement => {
  const t = useText()
  const [isOpen, setOpen] = useState(false)
  const { state, facts, troubles } = backendRow(t, backend, sourcesOf(t, backend))
  const lines = [facts.join(" · "), adviceOn(t, backend), termsOf(t, backend.id)].filter(Boolean)
  const hasKey = backend.keySources.length > 0 || backend.slot.holder !== undefined
  const isOff = backend.state === "off"
  // With no key there is nothing to switch.
  const hasSwitch = isOff || (backend.permitted && (backend.state !== "no-key" || backend.named))

  return (
    <div className="sl-backend" role="group" aria-label={name} hidden={isHidden}>
      <div className="sl-line">
        <strong>{name}</strong>
        <Badge {...state} />
        <div className="sl-line sl-actions">
          {moves && <Move label={t("moveUp", { name })} path="M4 10l4-4 4 4" move={moves.up} />}
          {moves && <Move label={t("moveDown", { name })} path="M4 6l4 4 4-4" move={moves.down} />}
          {backend.keyVariable && !backend.selfHosted && (
            <button
              type="button"
              className="sl-button sl-small"
              aria-expanded={isOpen}
              onClick={() => setOpen(!isOpen)}
            >
              {t(hasKey ? "key.manage" : "key.add")}
            </button>
          )}
          {hasSwitch && <Switch label={t("use", { name })} isOn={!isOff} onChange={onSwitch} />}
        </div>
      </div>
      {lines.map((line) => (
        <p key={line} className="sl-facts">
          {line}
        </p>
      ))}
      {troubles.map(({ tone, text, detail }, index) => (
        <p key={index} className={`sl-trouble sl-${tone}`}>
          {text} {detail && <small lang="en">{detail}</small>}
        </p>
      ))}
      {isOpen && <KeyForm backend={backend} onChange={onChange} />}
    </div>
  )
}
