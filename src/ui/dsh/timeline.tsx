import type { ReactElement } from "react"
import type { TimedAttempt } from "../../domain/results/results.ts"
import { duration } from "../view/figures.ts"
import type { Tone } from "./controls.tsx"
import { useText } from "./text.ts"

const toneOf = ({ outcome }: TimedAttempt): Tone =>
  outcome === "ok" ? "good" : outcome === "cancelled" || outcome === "empty" ? "quiet" : "bad"

export const Timeline = ({
  attempts,
  labelOf,
}: {
  attempts: ReadonlyArray<TimedAttempt>
  labelOf: (id: string) => string
}): ReactElement => {
  const t = useText()
  const end = Math.max(1, ...attempts.map(({ startMs, ms }) => startMs + ms))
  const share = (ms: number): string => `${(100 * ms) / end}%`
  return (
    <ol className="sl-timeline" aria-label={t("try.attempts")}>
      {attempts.map((attempt, index) => (
        <li key={index} className={`sl-${toneOf(attempt)}`}>
          <span>{labelOf(attempt.backend)}</span>
          <span className="sl-track">
            <i style={{ marginLeft: share(attempt.startMs), width: share(attempt.ms) }} />
          </span>
          <span className="sl-trouble">{t(`outcome.${attempt.outcome}`)}</span>
          <span className="sl-number sl-hint">{duration(attempt.ms)}</span>
        </li>
      ))}
    </ol>
  )
}
