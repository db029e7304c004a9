import type { ReactElement } from "react"
import type { AuditLine } from "../../domain/usage/audit.ts"
import { dollars, duration } from "../view/figures.ts"
import { Badge } from "./controls.tsx"
import { errorName, moment, useText } from "./text.ts"

export const AuditRow = ({ line, labelOf }: { line: AuditLine; labelOf: (id: string) => string }): ReactElement => {
  const t = useText()
  const { at, tool, target, status, errorCode = "", cached, attempts, credits, requestId, caller } = line
  const way = attempts.map(({ backend, outcome }) =>
    outcome === "ok" ? labelOf(backend) : t("attempt", { name: labelOf(backend), outcome: t(`outcome.${outcome}`) }),
  )
  const facts = [tool, [...new Set(way)].join(" → "), requestId].filter(Boolean)
  return (
    <tr>
      <td className="sl-hint" title={at}>
        {moment(t, at)}
      </td>
      <td title={[target, caller].filter(Boolean).join("\n")}>
        <div className="sl-target">{target || "—"}</div>
        <div className="sl-hint">{facts.join(" · ")}</div>
      </td>
      <td>
        {status === "error" ? (
          <Badge tone="bad">{errorName(t, errorCode)}</Badge>
        ) : (
          <Badge tone={status === "ok" ? "good" : "quiet"}>
            {t(status === "ok" && cached ? "audit.cached" : `audit.${status}`)}
          </Badge>
        )}
        {line.resultCount > 0 && <div className="sl-hint">{t("results", { count: line.resultCount })}</div>}
      </td>
      <td className="sl-number">{duration(line.latencyMs)}</td>
      <td className="sl-number">
        {line.costUsd > 0 ? dollars(line.costUsd) : "—"}
        {!!credits && <div className="sl-hint">{t("credits", { count: credits })}</div>}
      </td>
    </tr>
  )
}
