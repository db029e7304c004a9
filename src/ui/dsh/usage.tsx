import { type ReactElement, useState } from "react"
import type { BackendStatus } from "../../domain/usage/status.ts"
import { labelsOf } from "../view/summary.ts"
import { colourOf, type Measure, MEASURES } from "../view/usage-chart.ts"
import { totalsOf, usageHeads, usageNote, usageRows } from "../view/usage.ts"
import { useLoaded } from "./calls.ts"
import { Chart } from "./chart.tsx"
import { Choice, Empty, Messages, Meter, ProblemNotice } from "./controls.tsx"
import { Quota } from "./quota.tsx"
import { useText } from "./text.ts"

interface Props {
  readonly backends: ReadonlyArray<BackendStatus>
  readonly revision: number
}

export const Usage = ({ backends, revision }: Props): ReactElement => {
  const t = useText()
  const [measure, setMeasure] = useState<Measure>("requests")
  const { value: report, problem } = useLoaded("usage", undefined, revision)
  if (report === undefined) return problem ? <ProblemNotice problem={problem} /> : <Empty>{t("loading")}</Empty>

  const [heads, rows] = [usageHeads(t), usageRows(report)]
  const hasTavilyKey = backends.some(({ id, keySources, state }) => id === "tavily" && keySources[0] && state !== "off")
  return (
    <>
      <Messages title={t("problems")} texts={report.problems} />
      <h3>
        {t("usage.title")}
        <small>{report.month} UTC</small>
      </h3>
      <dl className="sl-totals">
        {totalsOf(t, report).map(({ label, value, aside, share }) => (
          <div key={label} className="sl-card">
            <dt>{label}</dt>
            <dd>
              {value} <small>{aside}</small>
              {share !== undefined && <Meter label={label} share={share} />}
            </dd>
          </div>
        ))}
      </dl>
      {rows.length > 0 && (
        <table className="sl-table">
          <thead>
            <tr>
              {[t("usage.backend"), ...heads].map((head) => (
                <th key={head}>{head}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ backend, cells }) => (
              <tr key={backend}>
                <th scope="row">
                  <i style={{ background: colourOf(backends, backend) }} />
                  {labelsOf(t, backends)(backend)}
                </th>
                {cells.map((cell, column) => (
                  <td key={column} data-head={heads[column]}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <p className="sl-hint">{usageNote(t, report)}</p>
      <div className="sl-card sl-stack">
        <div className="sl-line">
          <strong className="sl-spacer">{t(`usage.${measure}.byDay`)}</strong>
          <Choice values={MEASURES} chosen={measure} nameOf={(each) => t(`usage.${each}`)} onChoose={setMeasure} />
        </div>
        <Chart report={report} measure={measure} backends={backends} />
      </div>
      {hasTavilyKey ? <Quota /> : <p className="sl-hint">{t("quota.needsKey")}</p>}
    </>
  )
}
