import type { BackendStatus, UsageReport } from "../../domain/usage/status.ts"
import { labelsOf } from "../view/summary.ts"
import type { Translate } from "../view/text.ts"
import { colourOf, type Measure, MEASURES, usageChart } from "../view/usage-chart.ts"
import { totalsOf, usageHeads, usageNote, usageRows } from "../view/usage.ts"
import { type Html, html, swatch } from "./html.ts"

type Backends = ReadonlyArray<BackendStatus>

const chartOf = (t: Translate, report: UsageReport, backends: Backends, measure: Measure): Html | undefined => {
  const chart = usageChart(report, measure)
  if (chart === undefined) return undefined
  const { width, height, plot } = chart
  const caption = t(`usage.${measure}.byDay`)
  const ticks = chart.ticks.map(({ y, label }) => [
    html`<line x1="${plot.left}" x2="${plot.right}" y1="${y}" y2="${y}" />`,
    html`<text x="${plot.left - 6}" y="${y + 4}" text-anchor="end">${label}</text>`,
  ])
  const bars = chart.bars.map((bar) => [
    bar.segments.map(
      ({ backend, amount, y, height: tall }) =>
        html`<rect x="${bar.x}" y="${y}" width="${bar.width}" height="${tall}" fill="${colourOf(backends, backend)}">
          <title>${bar.day} ${labelsOf(t, backends)(backend)} ${amount}</title>
        </rect>`,
    ),
    bar.label && html`<text x="${bar.x + bar.width / 2}" y="${height - 4}" text-anchor="middle">${bar.label}</text>`,
  ])
  return html`<figure>
    <figcaption>${caption}</figcaption>
    <svg class="chart" viewBox="0 0 ${width} ${height}" role="img" aria-label="${caption}">${ticks}${bars}</svg>
  </figure>`
}

export const usageSection = (t: Translate, report: UsageReport, backends: Backends): Html => {
  const totals = totalsOf(t, report).map(
    ({ label, value, aside }) =>
      html`<div>
        <dt>${label}</dt>
        <dd>${value} <small>${aside}</small></dd>
      </div>`,
  )
  const heads = usageHeads(t)
  const rows = usageRows(report).map(
    ({ backend, cells }) =>
      html`<tr>
        <td>${swatch(colourOf(backends, backend))}${labelsOf(t, backends)(backend)}</td>
        ${cells.map((cell, column) => html`<td data-head="${heads[column]}">${cell}</td>`)}
      </tr>`,
  )
  const byBackend = html`<table>
      <tr>
        ${[t("usage.backend"), ...heads].map((head) => html`<th>${head}</th>`)}
      </tr>
      ${rows}
    </table>
    <div class="charts">${MEASURES.map((measure) => chartOf(t, report, backends, measure))}</div>`
  return html`<section>
    <div class="bar">
      <h2>${t("usage.title")}</h2>
      <span class="muted">${report.month} UTC</span>
    </div>
    <dl>${totals}</dl>
    ${rows.length > 0 && byBackend}
    <small>${usageNote(t, report)}</small>
  </section>`
}
