import { type ReactElement, useState } from "react"
import { dollars } from "../view/figures.ts"
import type { Measure } from "../view/usage-chart.ts"
import { useLoaded } from "./calls.ts"
import { Chart } from "./chart.tsx"
import { Empty, Meter, Notice, ProblemNotice } from "./controls.tsx"
import { Quota } from "./quota.tsx"
import { figure, useText } from "./text.ts"

const Spent = ({ label, usd, cap }: { label: string; usd: number; cap: number | undefined }): ReactElement => (
  <div className="sl-card">
    <dt>{label}</dt>
    <dd>
      {dollars(usd < 0.1 ? usd : Math.round(usd * 100) / 100)}
      {cap !== undefined && <small> / {dollars(cap)}</small>}
      {cap !== undefined && <Meter label={label} used={usd} limit={cap} />}
    </dd>
  </div>
)

interface Props {
  readonly labelOf: (id: string) => string
  readonly hasTavilyKey: boolean
}

export const Usage = ({ labelOf, hasTavilyKey }: Props): ReactElement => {
  const t = useText()
  const [measure, setMeasure] = useState<Measure>("calls")
  const { value: report, problem } = useLoaded("usage", undefined, 0)
  if (report === undefined) return problem ? <ProblemNotice problem={problem} /> : <Empty>{t("loading")}</Empty>

  const { totals, budget } = report
  const month = new Date(report.month).toLocaleDateString(t("locale"), {
    year: "numeric",
    month: "long",
    timeZone: "UTC",
  })
  return (
    <>
      {report.problems.map((text) => (
        <Notice key={text} tone="warn">
          <span lang="en">{text}</span>
        </Notice>
      ))}
      <dl className="sl-totals">
        {(["calls", "cacheHits"] as const).map((name) => (
          <div key={name} className="sl-card">
            <dt>{t(`usage.${name}`)}</dt>
            <dd>{figure(totals[name])}</dd>
          </div>
        ))}
        <Spent label={t("usage.today")} usd={totals.todayUsd} cap={budget.dailyUsd} />
        <Spent label={t("usage.month")} usd={totals.costUsd} cap={budget.monthlyUsd} />
      </dl>
      <div className="sl-card sl-stack">
        <div className="sl-line">
          <strong>{month}</strong>
          <span className="sl-spacer sl-hint">{t("usage.byDay")}</span>
          {(["calls", "costUsd"] as const).map((each) => (
            <button
              key={each}
              type="button"
              className="sl-button sl-small"
              aria-pressed={each === measure}
              onClick={() => setMeasure(each)}
            >
              {t(`usage.${each}`)}
            </button>
          ))}
        </div>
        <Chart report={report} measure={measure} labelOf={labelOf} />
      </div>
      {hasTavilyKey ? <Quota /> : <p className="sl-hint">{t("quota.needsKey")}</p>}
    </>
  )
}
