import { type ReactElement, type ReactNode, useState } from "react"
import type { Problem } from "../../domain/problem.ts"
import { errorName } from "../view/calls.ts"
import type { Tone, Toned } from "../view/text.ts"
import { useText } from "./text.ts"

export const Badge = ({ tone, text }: Toned): ReactElement => <span className={`sl-badge sl-${tone}`}>{text}</span>

export const Notice = ({ tone, children }: { tone: Tone; children: ReactNode }): ReactElement => (
  <div className={`sl-notice sl-${tone}`} role={tone === "bad" ? "alert" : "status"}>
    {children}
  </div>
)

/** Messages in the English that the model and the command get, under a title in the reader's language. */
export const Messages = ({ title, texts }: { title: string; texts: ReadonlyArray<string> }): ReactElement | null =>
  texts.length === 0 ? null : (
    <Notice tone="warn">
      <strong>{title}</strong>
      {texts.map((text) => (
        <p key={text} lang="en">
          {text}
        </p>
      ))}
    </Notice>
  )

/** The kind of problem in the reader's language, over the same words that the model and the command get. */
export const ProblemNotice = ({ problem }: { problem: Problem | undefined }): ReactElement | null => {
  const t = useText()
  if (problem === undefined) return null
  return (
    <Notice tone="bad">
      <strong>{errorName(t, problem._tag)}</strong>
      {problem.message && <p lang="en">{problem.message}</p>}
    </Notice>
  )
}

interface SwitchProps {
  readonly label: string
  readonly id?: string
  readonly isOn: boolean
  readonly onChange: (isOn: boolean) => void
}

export const Switch = ({ label, isOn, onChange, ...rest }: SwitchProps): ReactElement => (
  <button
    {...rest}
    type="button"
    role="switch"
    className="sl-switch"
    aria-label={label}
    aria-checked={isOn}
    onClick={() => onChange(!isOn)}
  />
)

interface ConfirmProps {
  readonly label: string
  readonly question: string
  readonly onConfirm: () => void
}

/** A button that asks first. The second half of a double click is no answer, wherever it lands. */
export const Confirm = ({ label, question, onConfirm }: ConfirmProps): ReactElement => {
  const t = useText()
  const [isAsking, setAsking] = useState(false)
  const button = (text: string, className: string, act: () => void): ReactElement => (
    <button type="button" className={`sl-button ${className}`} onClick={({ detail }) => detail < 2 && act()}>
      {text}
    </button>
  )
  const confirm = (): void => {
    setAsking(false)
    onConfirm()
  }
  return (
    <>
      {button(label, "sl-danger", () => setAsking(!isAsking))}
      {isAsking && (
        <Notice tone="warn">
          {question}
          <div className="sl-line">
            {button(t("confirm"), "sl-small sl-danger", confirm)}
            {button(t("cancel"), "sl-small", () => setAsking(false))}
          </div>
        </Notice>
      )}
    </>
  )
}

interface ChoiceProps<Value> {
  readonly values: ReadonlyArray<Value>
  readonly chosen: Value
  readonly nameOf: (value: Value) => string
  readonly onChoose: (value: Value) => void
}

export const Choice = <Value extends string>({
  values,
  chosen,
  nameOf,
  onChoose,
}: ChoiceProps<Value>): ReactElement => (
  <>
    {values.map((value) => (
      <button
        key={value}
        type="button"
        className="sl-button sl-small"
        aria-pressed={value === chosen}
        onClick={() => onChoose(value)}
      >
        {nameOf(value)}
      </button>
    ))}
  </>
)

/** `share` is from 0 to 1. */
export const Meter = ({ label, share }: { label: string; share: number }): ReactElement => (
  <div
    className={`sl-meter sl-${share >= 1 ? "bad" : share >= 0.8 ? "warn" : "good"}`}
    role="meter"
    aria-label={label}
    aria-valuenow={Math.round(share * 100)}
  >
    <div style={{ width: `${share * 100}%` }} />
  </div>
)

export const Empty = ({ children }: { children: ReactNode }): ReactElement => <p className="sl-empty">{children}</p>
