import type { ReactElement } from "react"
import type { TimedAttempt } from "../../domain/results/results.ts"
import { attemptOutcome } from "../view/calls.ts"
import { duration } from "../view/figures.ts"
import type { LabelOf } from "../view/text.ts"
import { useText } from "./text.ts"

export const Timeline = ({
  attempts,
  labelOf,
}: {
  attempts: ReadonlyArray<TimedAttempt>
  labelOf: LabelOf
}): ReactElement => {
  const t = useText()
  const end = Math.max(1, ...attempts.map(({ startMs, ms }) => startMs + ms))
  const share = (ms: number): string => `${(100 * ms) / end}%`
  return (
    <ol className="sl-timeline" aria-label={t("attempts")}>
      {attempts.map((attempt, index) => (
        <li key={index} className={`sl-${attemptOutcome(t, attempt).tone}`}>
          <div className="sl-line">
            {labelOf(attempt.backend)}
            <span className="sl-spacer sl-trouble">{attemptOutcome(t, attempt).text}</span>
            <span className="sl-hint">{duration(attempt.ms)}</span>
          </div>
          <span className="sl-track">
            <i style={{ marginLeft: share(attempt.startMs), width: share(attempt.ms) }} />
          </span>
        </li>
      ))}
    </ol>
  )
}
