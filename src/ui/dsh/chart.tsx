import type { ReactElement } from "react"
import type { BackendStatus, UsageReport } from "../../domain/usage/status.ts"
import { labelsOf } from "../view/summary.ts"
import { colourOf, type Measure, usageChart } from "../view/usage-chart.ts"
import { Empty } from "./controls.tsx"
import { useText } from "./text.ts"

interface Props {
  readonly report: UsageReport
  readonly measure: Measure
  readonly backends: ReadonlyArray<BackendStatus>
}

export const Chart = ({ report, measure, backends }: Props): ReactElement => {
  const t = useText()
  const chart = usageChart(report, measure, 480, 140)
  if (chart === undefined) return <Empty>{t("usage.none")}</Empty>
  const { width, height, plot, ticks, bars } = chart
  const labelOf = labelsOf(t, backends)
  return (
    <svg className="sl-chart" viewBox={`0 0 ${width} ${height}`} role="img" aria-label={t(`usage.${measure}.byDay`)}>
      {ticks.map(({ y, label }) => (
        <g key={label}>
          <line x1={plot.left} x2={plot.right} y1={y} y2={y} />
          <text x={plot.left - 6} y={y + 3} textAnchor="end">
            {label}
          </text>
        </g>
      ))}
      {bars.map(({ day, x, width: barWidth, label, segments }) => (
        <g key={day}>
          <title>{[day, ...segments.map(({ backend, amount }) => `${labelOf(backend)} ${amount}`)].join("\n")}</title>
          {segments.map((segment) => (
            <rect
              key={segment.backend}
              x={x}
              y={segment.y}
              width={barWidth}
              height={segment.height}
              fill={colourOf(backends, segment.backend)}
            />
          ))}
          {label && (
            <text x={x + barWidth / 2} y={plot.bottom + 14} textAnchor="middle">
              {label}
            </text>
          )}
        </g>
      ))}
    </svg>
  )
}
