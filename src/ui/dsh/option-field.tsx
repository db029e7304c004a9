import type { ReactElement } from "react"
import type { Shape } from "../../domain/input/shape.ts"
import { figure } from "../view/figures.ts"
import type { OptionName } from "./protocol.ts"
import { Switch } from "./controls.tsx"
import type { Typed } from "./draft.ts"
import { type Translate, useText } from "./text.ts"

const wanted = (t: Translate, { type, minimum = 0, maximum }: Shape): string =>
  maximum === undefined
    ? t("wanted.amount")
    : t(type === "integer" ? "wanted.whole" : "wanted.number", { minimum, maximum: figure(maximum) })

interface Props {
  readonly name: OptionName
  readonly shape: Shape
  readonly typed: Typed
  readonly inherited: number | string | boolean | undefined
  readonly isRefused: boolean
  readonly onChange: (typed: Typed) => void
}

export const OptionField = ({ name, shape, typed, inherited, isRefused, onChange }: Props): ReactElement => {
  const t = useText()
  const id = `sl-option-${name}`
  const label = t(`option.${name}`)
  const field = { id, value: String(typed), "aria-describedby": `${id}-hint` }
  return (
    <div className="sl-option">
      <div>
        <label htmlFor={id}>{label}</label>
        <p id={`${id}-hint`} className={isRefused ? "sl-trouble sl-bad" : "sl-hint"}>
          {isRefused ? wanted(t, shape) : t(`option.${name}.hint`)}
        </p>
      </div>
      {shape.type === "boolean" ? (
        <Switch
          id={id}
          label={label}
          isOn={(typed === "" ? inherited : typed) === true}
          onChange={(isOn) => onChange(isOn === inherited ? "" : isOn)}
        />
      ) : shape.enum ? (
        <select {...field} onChange={({ target }) => onChange(target.value)}>
          <option value="">{t("inherited", { value: String(inherited) })}</option>
          {shape.enum.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <input
          {...field}
          inputMode="decimal"
          autoComplete="off"
          aria-invalid={isRefused}
          placeholder={String(inherited ?? t("noCap"))}
          onChange={({ target }) => onChange(target.value)}
        />
      )}
    </div>
  )
}
