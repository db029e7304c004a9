import { type ReactElement, useState } from "react"
import { figure } from "../view/figures.ts"
import { useLoaded } from "./calls.ts"
import { Meter, ProblemNotice } from "./controls.tsx"
import { useText } from "./text.ts"

/** Tavily allows ten looks in ten minutes, so only the button asks past the cache. */
export const Quota = (): ReactElement => {
  const t = useText()
  const [presses, setPresses] = useState(0)
  const { value: usage, problem } = useLoaded("quota", { fresh: presses > 0 }, presses)
  const allowances = [
    { label: t("quota.plan"), used: usage?.planUsage, limit: usage?.planLimit },
    { label: t("quota.key"), used: usage?.keyUsage, limit: usage?.keyLimit },
    { label: t("quota.paygo"), used: usage?.paygoUsage || (usage?.paygoLimit && 0), limit: usage?.paygoLimit },
  ]
  return (
    <div className="sl-card sl-stack" role="group" aria-label={t("quota")}>
      <div className="sl-line">
        <strong>{t("quota")}</strong>
        <span className="sl-spacer sl-hint">{usage?.plan ?? (usage || problem ? "" : t("loading"))}</span>
        <button type="button" className="sl-button sl-small" onClick={() => setPresses(presses + 1)}>
          {t("refresh")}
        </button>
      </div>
      <ProblemNotice problem={problem} />
      {allowances.map(
        ({ label, used, limit }) =>
          used !== undefined && (
            <div key={label}>
              <div className="sl-line sl-facts">
                <span className="sl-spacer">{label}</span>
                {limit === undefined
                  ? t("quota.used", { used: figure(used) })
                  : t("quota.usedOf", { used: figure(used), limit: figure(limit) })}
              </div>
              {limit !== undefined && <Meter label={label} share={used < limit ? used / limit : 1} />}
            </div>
          ),
      )}
    </div>
  )
}
