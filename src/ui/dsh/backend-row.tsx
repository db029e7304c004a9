import { type ReactElement, useState } from "react"
import type { RouteStatus } from "../../domain/usage/status.ts"
import { dollars, duration } from "../view/figures.ts"
import type { BackendView } from "./protocol.ts"
import { Badge, Switch, type Tone } from "./controls.tsx"
import { KeyForm } from "./key-form.tsx"
import { moment, type Translate, useText } from "./text.ts"

const TONES: Readonly<Record<BackendView["state"], Tone>> = {
  ready: "good",
  resting: "warn",
  "over-budget": "warn",
  "key-refused": "bad",
  "no-key": "quiet",
  off: "quiet",
  unused: "quiet",
}

/** The route that speaks for a backend: a refused key must not hide behind its keyless allowance. */
const leadOf = ({ routes }: BackendView): RouteStatus | undefined =>
  routes.find(({ state, fallback }) => state === "ready" && fallback === routes[0]?.fallback) ?? routes[0]

const factsOf = (t: Translate, backend: BackendView, lead: RouteStatus | undefined): Array<string> => {
  const { slot, keySources, permitted, selfHosted } = backend
  const keys = keySources.map((name) =>
    name === slot.name && slot.holder ? t(`source.${slot.holder}`, { name }) : t("source.config", { name }),
  )
  if (lead === undefined) return [...keys, ...(permitted ? [] : [t(selfHosted ? "needsBaseUrl" : "leftOut")])]
  return [
    ...(keys.length > 0 ? keys : [t(selfHosted ? "source.own" : "source.none")]),
    lead.usd > 0 ? t("price", { price: dollars(lead.usd * 1000) }) : t("free"),
    ...(lead.latencyMs === undefined ? [] : [t("latency", { time: duration(lead.latencyMs) })]),
  ]
}

const troubleOf = (t: Translate, { state, rest, keySource }: RouteStatus, isOneOfSeveral: boolean): string => {
  const kind = rest?.kind === "rate-limited" && keySource === undefined ? "keyless" : rest?.kind
  const reason = t(state === "key-refused" ? "why.key-refused" : kind ? `why.${kind}` : "why.over-budget")
  const sentence = rest?.until ? t("restsUntil", { reason, time: moment(t, rest.until) }) : reason
  return isOneOfSeveral ? t("ofRoute", { route: keySource ?? t("source.none"), sentence }) : sentence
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
  readonly place: number | undefined
  readonly moves: Readonly<Record<"up" | "down", (() => void) | undefined>> | undefined
  readonly onSwitch: (enabled: boolean) => void
  readonly onChange: () => void
}

export const BackendRow = ({ backend, place, moves, onSwitch, onChange }: Props): ReactElement => {
  const t = useText()
  const [isOpen, setOpen] = useState(false)
  const { label: name, routes, permitted } = backend
  const lead = leadOf(backend)
  const state = lead?.state ?? backend.state
  const facts = factsOf(t, backend, lead)
  const keyAction = t(backend.keySources.length > 0 || backend.slot.holder ? "key.manage" : "key.add")

  return (
    <div className={`sl-backend ${lead ? "" : "sl-idle"}`} role="group" aria-label={name}>
      <div className="sl-backend-head">
        {place !== undefined && <span className="sl-place">{place}</span>}
        <strong>{name}</strong>
        <Badge tone={TONES[state]}>{t(`state.${state}`)}</Badge>
        <span className="sl-spacer" />
        {moves && <Move label={t("moveUp", { name })} path="M4 10l4-4 4 4" move={moves.up} />}
        {moves && <Move label={t("moveDown", { name })} path="M4 6l4 4 4-4" move={moves.down} />}
        {!backend.selfHosted && (
          <button type="button" className="sl-button sl-small" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {keyAction}
          </button>
        )}
        <Switch
          label={t("use", { name })}
          isOn={permitted && state !== "off"}
          disabled={!permitted}
          onChange={onSwitch}
        />
      </div>
      {facts.length > 0 && <p className="sl-facts">{facts.join(" · ")}</p>}
      {routes.map(
        (route, index) =>
          route.state !== "ready" && (
            <p key={index} className={`sl-trouble sl-${TONES[route.state]}`} title={route.problem}>
              {troubleOf(t, route, route !== lead || backend.keySources.length > 1)}
            </p>
          ),
      )}
      {isOpen && <KeyForm backend={backend} onChange={onChange} />}
    </div>
  )
}
