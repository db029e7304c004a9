import { BUDGETS, type Curves } from "./answers.ts"

const PANEL = { width: 390, height: 270, left: 52, top: 40, plotWidth: 310, plotHeight: 180 }
const LEGEND_HEIGHT = 56
const SERIES = [
  { key: "top", label: "cut from the top", colour: "#6e7781", dashes: "2 4" },
  { key: "bm25", label: "sentence BM25", colour: "#c2570c", dashes: "7 4" },
  { key: "ours", label: "searchlayer", colour: "#0b62d6", dashes: "none" },
] as const

const x = (budgetIndex: number): number =>
  Math.round(16 + (budgetIndex * (PANEL.plotWidth - 32)) / (BUDGETS.length - 1))
const y = (percent: number): number => Math.round(PANEL.plotHeight * (100 - percent)) / 100

const text = (left: number, top: number, anchor: string, content: string, style = ""): string =>
  `<text x="${left}" y="${top}" text-anchor="${anchor}"${style}>${content}</text>`

function panel(curves: Curves, index: number): Array<string> {
  const left = (index % 2) * PANEL.width + PANEL.left
  const top = LEGEND_HEIGHT + Math.floor(index / 2) * PANEL.height + PANEL.top
  return [
    `<g transform="translate(${left} ${top})">`,
    text(0, -14, "start", curves.title, ' font-weight="bold"'),
    ...[0, 25, 50, 75, 100].flatMap((percent) => [
      `<path d="M0 ${y(percent)}h${PANEL.plotWidth}" stroke="#e1e4e8"/>`,
      text(-6, y(percent) + 4, "end", `${percent}%`),
    ]),
    ...BUDGETS.map((budget, at) => text(x(at), PANEL.plotHeight + 18, "middle", String(budget))),
    ...SERIES.flatMap(({ key, colour, dashes }) => [
      `<polyline points="${curves[key].map((percent, at) => `${x(at)},${y(percent)}`).join(" ")}" fill="none" ` +
        `stroke="${colour}" stroke-width="2" stroke-dasharray="${dashes}"/>`,
      ...curves[key].map((percent, at) => `<circle cx="${x(at)}" cy="${y(percent)}" r="3" fill="${colour}"/>`),
    ]),
    "</g>",
  ]
}

/** An SVG of answers kept against budget, with two panels in a row. */
export function drawChart(panels: ReadonlyArray<Curves>): string {
  const width = 2 * PANEL.width
  const height = LEGEND_HEIGHT + Math.ceil(panels.length / 2) * PANEL.height
  const title = "Answers kept against budget in tokens (held-out questions)"
  const legend = SERIES.toReversed().flatMap(({ label, colour, dashes }, at) => [
    `<path d="M${PANEL.left + at * 160} 44h28" stroke="${colour}" stroke-width="2" stroke-dasharray="${dashes}"/>`,
    text(PANEL.left + at * 160 + 34, 48, "start", label),
  ])
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" ` +
      `role="img" font-family="sans-serif" font-size="13" fill="#24292f">`,
    `<title>${title}</title>`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    text(PANEL.left, 24, "start", title, ' font-size="15" font-weight="bold"'),
    ...legend,
    ...panels.flatMap(panel),
    "</svg>\n",
  ].join("\n")
}
