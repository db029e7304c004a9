import type { AuditLine } from "../../domain/usage/audit.ts"
import type { AuditPage, RouteStatus, StatusReport, UsageReport } from "../../domain/usage/status.ts"
import { inWords } from "../../domain/time.ts"
import { duration } from "../view/figures.ts"
import { IDLE_REASONS } from "../view/idle-backends.ts"
import { CACHE, colourOf, dollars, type UsageChart, usageChart } from "../view/usage-chart.ts"
import { type Html, html } from "./html.ts"

const whole = (count: number): string => count.toLocaleString("en")

const badge = (tone: "ok" | "warn" | "danger" | "muted", text: string): Html =>
  html`<span class="badge ${tone}">${text}</span>`

const swatch = (id: string): Html =>
  html`<svg class="swatch" aria-hidden="true"><rect width="8" height="8" rx="2" fill="${colourOf(id)}" /></svg>`

interface Column<Row> {
  readonly head: string
  readonly kind?: "number" | "target" | "asked" | "muted"
  readonly cell: (row: Row, index: number) => Html | string | number
}

const table = <Row>(rows: ReadonlyArray<Row>, columns: ReadonlyArray<Column<Row>>): Html => {
  const heads = columns.map(({ head, kind }) => html`<th class="${kind === "number" && kind}">${head}</th>`)
  const cells = (row: Row, index: number): Array<Html> =>
    columns.map(({ kind, cell }) => html`<td class="${kind}">${cell(row, index)}</td>`)
  const body = rows.map(
    (row, index) =>
      html`<tr>
        ${cells(row, index)}
      </tr>`,
  )
  return html`<div class="scroll">
    <table>
      <thead>
        <tr>
          ${heads}
        </tr>
      </thead>
      <tbody>
        ${body}
      </tbody>
    </table>
  </div>`
}

export const problemsSection = (problems: ReadonlyArray<string>): Html | false =>
  problems.length > 0 &&
  html`<section class="problems">
    <h2>Needs attention</h2>
    <ul>
      ${problems.map((each) => html`<li>${each}</li>`)}
    </ul>
  </section>`

const stateBadge = ({ state, rest }: RouteStatus, now: number): Html => {
  if (state === "ready") return badge("ok", "Ready")
  if (state === "key-refused") return badge("danger", "Key refused")
  if (state === "over-budget") return badge("warn", "Over budget")
  const why = rest?.until === undefined ? "" : ` ${inWords(Date.parse(rest.until) - now)}: ${rest.kind}`
  return badge("warn", `Resting${why}`)
}

export const backendsSection = ({ routes, backends }: StatusReport, now: number): Html => {
  const labelOf = (id: string): string => backends.find((backend) => backend.id === id)?.label ?? id
  const hasOwn = routes.some(({ fallback }) => !fallback)
  const idle = IDLE_REASONS.flatMap(([why, test]) => {
    const labels = backends.filter(test).map(({ label }) => label)
    return labels.length > 0 ? [`${why}: ${labels.join(", ")}.`] : []
  })
  const order = routes.filter(({ fallback }) => fallback).length > 1 ? "; the keyless order varies with the query" : ""
  const rows = table(routes, [
    { head: "#", kind: "muted", cell: (_, index) => index + 1 },
    { head: "Backend", cell: ({ backend }) => html`${swatch(backend)}<b>${labelOf(backend)}</b>` },
    { head: "State", cell: (route) => stateBadge(route, now) },
    {
      head: "Key",
      cell: ({ keySource, fallback }) =>
        keySource
          ? html`<code>${keySource}</code>`
          : `None${fallback && hasOwn ? ", asked when yours fail" : " needed"}`,
    },
    { head: "Latency", kind: "number", cell: ({ latencyMs }) => (latencyMs === undefined ? "–" : duration(latencyMs)) },
    { head: "Per search", kind: "number", cell: ({ usd }) => (usd > 0 ? dollars(usd) : "Free") },
  ])
  return html`<section>
    <div class="bar">
      <h2>Backends</h2>
      <span class="muted">In the order they are tried${order}</span>
    </div>
    ${routes.length > 0 ? rows : html`<p class="empty">No backend can search.</p>`}
    ${idle.length > 0 && html`<p class="muted">${idle.join(" ")}</p>`}
  </section>`
}

const figure = (caption: string, chart: UsageChart, format: (value: number) => string): Html => {
  const { width, height, plot } = chart
  const ticks = chart.ticks.map(
    ({ y, label }) =>
      html`<line x1="${plot.left}" x2="${plot.right}" y1="${y}" y2="${y}" /><text
          x="${plot.left - 6}"
          y="${y + 4}"
          text-anchor="end"
          >${label}</text
        >`,
  )
  const bars = chart.bars.map((bar) => [
    bar.segments.map(
      ({ id, colour, value, y, height: tall }) =>
        html`<rect x="${bar.x}" y="${y}" width="${bar.width}" height="${tall}" fill="${colour}"
          ><title>${bar.day}, ${id}: ${format(value)}</title></rect
        >`,
    ),
    bar.label && html`<text x="${bar.x + bar.width / 2}" y="${height - 4}" text-anchor="middle">${bar.label}</text>`,
  ])
  return html`<figure>
    <figcaption>${caption}</figcaption>
    <svg class="chart" viewBox="0 0 ${width} ${height}" role="img" aria-label="${caption}">${ticks}${bars}</svg>
  </figure>`
}

const spent = (usd: number, cap: number | undefined): Html =>
  html`${dollars(usd)} <small>${cap === undefined ? "no cap" : `of ${dollars(cap)}`}</small>`

export const usageSection = (report: UsageReport): Html => {
  const { month, totals, budget } = report
  const calls = usageChart(report, "calls")
  const legend = calls.series.map(
    ({ id, total }) =>
      html`<span>${swatch(id)}${id === CACHE ? "cache hits" : id} <span class="muted">${whole(total)}</span></span>`,
  )
  const charts = html`<div class="charts">
      ${figure("Calls by day", calls, whole)}${figure("Cost by day", usageChart(report, "costUsd"), dollars)}
    </div>
    <div class="legend">${legend}</div>`
  const figures = [
    ["Calls to backends", whole(totals.calls)],
    ["Cache hits", whole(totals.cacheHits)],
    ["Cost this month", spent(totals.costUsd, budget.monthlyUsd)],
    ["Cost today", spent(totals.todayUsd, budget.dailyUsd)],
  ].map(
    ([name, value]) =>
      html`<div>
        <dt>${name}</dt>
        <dd>${value}</dd>
      </div>`,
  )
  return html`<section>
    <div class="bar">
      <h2>This month</h2>
      <span class="muted">${month}, UTC</span>
    </div>
    <dl>${figures}</dl>
    ${calls.series.length > 0 && charts}
  </section>`
}

const outcomeBadge = ({ status, errorCode, cached }: AuditLine): Html => {
  if (status === "ok") return cached ? badge("muted", "Cached") : badge("ok", "OK")
  return status === "error"
    ? badge("danger", errorCode ?? "Failed")
    : badge("warn", status === "started" ? "Started" : "Cancelled")
}

const askedText = ({ attempts }: AuditLine): Html => {
  const steps = new Set(
    attempts.map(({ backend, outcome }) => (outcome === "ok" ? backend : `${backend} (${outcome})`)),
  )
  return html`${steps.size === 0 ? "–" : [...steps].map((step, index) => html`<span>${index > 0 && "→ "}${step}</span> `)}`
}

export const AUDIT_ROWS = 20

/** Which calls the table shows. */
export interface View {
  readonly failed: boolean
  readonly page: number
}

/** The frame may not fetch or post, so the table is filtered and paged by links. */
export const linkTo = ({ failed, page }: View): string => `?failed=${failed}&page=${page}`

export const auditSection = ({ lines, total }: AuditPage, view: View): Html => {
  const link = (text: string, to: View, isCurrent = false): Html =>
    html`<a href="${linkTo(to)}#calls" ${isCurrent && html`aria-current="true"`}>${text}</a>`
  const first = (view.page - 1) * AUDIT_ROWS
  const rows = table(lines, [
    { head: "Time (UTC)", kind: "muted", cell: ({ at }) => at.slice(5, 19).replace("T", " ") },
    { head: "Tool", cell: ({ tool }) => tool },
    {
      head: "Query or URL",
      kind: "target",
      cell: ({ target, requestId }) => html`<span title="${target}">${target || (requestId ?? "–")}</span>`,
    },
    { head: "Outcome", cell: outcomeBadge },
    { head: "Asked", kind: "asked", cell: askedText },
    { head: "Results", kind: "number", cell: ({ resultCount }) => resultCount },
    { head: "Took", kind: "number", cell: ({ latencyMs }) => duration(latencyMs) },
    { head: "Cost", kind: "number", cell: ({ costUsd }) => dollars(costUsd) },
  ])
  const pages = html`<div class="bar">
    <span class="muted">${whole(first + 1)}–${whole(first + lines.length)} of ${whole(total)}</span>
    <nav aria-label="Pages">
      ${view.page > 1 && link("Newer", { ...view, page: view.page - 1 })}
      ${first + lines.length < total && link("Older", { ...view, page: view.page + 1 })}
    </nav>
  </div>`
  const nothing = view.failed ? "No call has failed." : "No calls yet. Ask an agent to search the web."
  return html`<section id="calls">
    <div class="bar">
      <h2>Recent calls</h2>
      <nav aria-label="Filter">
        ${link("All", { failed: false, page: 1 }, !view.failed)}
        ${link("Failed", { failed: true, page: 1 }, view.failed)}
      </nav>
    </div>
    ${lines.length > 0 ? [rows, pages] : html`<p class="empty">${nothing}</p>`}
  </section>`
}
