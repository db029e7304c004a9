import type { ReactElement, ReactNode } from "react"
import type { Problem } from "../../domain/problem.ts"
import { errorName, useText } from "./text.ts"

export type Tone = "good" | "warn" | "bad" | "quiet"

export const Badge = ({ tone, children }: { tone: Tone; children: ReactNode }): ReactElement => (
  <span className={`sl-badge sl-${tone}`}>{children}</span>
)

export const Notice = ({ tone, children }: { tone: Tone; children: ReactNode }): ReactElement => (
  <div className={`sl-notice sl-${tone}`} role={tone === "bad" ? "alert" : "status"}>
    {children}
  </div>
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
  readonly disabled?: boolean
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

export const Meter = ({ label, used, limit }: { label: string; used: number; limit: number }): ReactElement => {
  const share = limit > 0 ? Math.min(1, used / limit) : 1
  return (
    <div
      className={`sl-meter sl-${share >= 1 ? "bad" : share >= 0.8 ? "warn" : "good"}`}
      role="meter"
      aria-label={label}
      aria-valuemin={0}
      aria-valuemax={limit}
      aria-valuenow={used}
    >
      <div style={{ width: `${share * 100}%` }} />
    </div>
  )
}

export const Empty = ({ children }: { children: ReactNode }): ReactElement => <p className="sl-empty">{children}</p>
