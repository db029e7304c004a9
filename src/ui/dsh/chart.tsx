import type { ReactElement } from "react"
import type { UsageReport } from "../../domain/usage/status.ts"
import { dollars } from "../view/figures.ts"
import { CACHE, type Measure, usageChart } from "../view/usage-chart.ts"
import { Empty } from "./controls.tsx"
import { figure, useText } from "./text.ts"

interface Props {
  readonly report: UsageReport
  readonly measure: Measure
  readonly labelOf: (id: string) => string
}

export const Chart = ({ report, measure, labelOf }: Props): ReactElement => {
  const t = useText()
  const { width, height, plot, ticks, bars, series } = usageChart(report, measure)
  const amount = measure === "calls" ? figure : dollars
  const nameOf = (id: string): string => (id === CACHE ? t("usage.cache") : labelOf(id))
  if (series.length === 0) return <Empty>{t(`usage.${measure}.none`)}</Empty>
  return (
    <>
      <svg className="sl-chart" viewBox={`0 0 ${width} ${height}`} role="img" aria-label={t("usage.byDay")}>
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
            <title>{[day, ...segments.map(({ id, value }) => `${nameOf(id)}: ${amount(value)}`)].join("\n")}</title>
            {segments.map((segment) => (
              <rect
                key={segment.id}
                x={x}
                y={segment.y}
                width={barWidth}
                height={segment.height}
                fill={segment.colour}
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
      <ul className="sl-legend">
        {series.map(({ id, colour, total }) => (
          <li key={id}>
            <i style={{ background: colour }} />
            {nameOf(id)} <span>{amount(total)}</span>
          </li>
        ))}
      </ul>
    </>
  )
}
