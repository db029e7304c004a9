import type { ReactElement } from "react"
import type { AuditLine } from "../../domain/usage/audit.ts"
import { attemptLine, attemptOutcome, factsOf, outcomeOf } from "../view/calls.ts"
import type { LabelOf } from "../view/text.ts"
import { Badge } from "./controls.tsx"
import { moment, useText } from "./text.ts"

export const AuditRow = ({ line, labelOf }: { line: AuditLine; labelOf: LabelOf }): ReactElement => {
  const t = useText()
  return (
    <li>
      <div className="sl-line" title={[line.target, line.caller].filter(Boolean).join("\n")}>
        <span className="sl-target">{line.target || "–"}</span>
        <Badge {...outcomeOf(t, line)} />
      </div>
      <p className="sl-hint">{[moment(t, line.at), ...factsOf(t, line, labelOf)].join(" · ")}</p>
      <ol aria-label={t("attempts")}>
        {line.attempts.map((attempt, index) => (
          <li key={index} className={`sl-dot sl-${attemptOutcome(t, attempt).tone}`}>
            {attemptLine(t, attempt, labelOf(attempt.backend))}
          </li>
        ))}
      </ol>
    </li>
  )
}
