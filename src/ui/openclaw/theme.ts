// The Control UI posts its theme to the frame. Opened by itself, the page follows the system's.

export const script = `
addEventListener("message", ({ source, data }) => {
  if (source !== parent || data?.type !== "openclaw:widget-theme") return
  const { style } = document.documentElement
  style.colorScheme = data.mode
  for (const [name, value] of Object.entries(data.tokens)) style.setProperty("--" + name, value)
})`

export const style = `
:root {
  color-scheme: light dark;
  --surface: light-dark(#fafafa, #101216); --card: light-dark(#fff, #171a20); --border: light-dark(#e4e4e7, #2a2e38);
  --text: light-dark(#3f3f46, #d4d4d8); --text-strong: light-dark(#18181b, #fafafa); --muted: light-dark(#6b6b74, #9a9aa5);
  --accent: light-dark(#c2372f, #ff6b61); --ok: light-dark(#15803d, #4ade80); --warn: light-dark(#b45309, #fbbf24);
  --danger: light-dark(#dc2626, #f87171); --radius: 10px; --font-body: system-ui, sans-serif;
}
* { box-sizing: border-box }
body { margin: 0; background: var(--surface); color: var(--text); font: 13px/1.5 var(--font-body); overflow-wrap: anywhere }
main { max-width: 1120px; margin: auto; padding: 20px clamp(8px, 3vw, 24px) 32px; gap: 14px }
main, section { display: grid; grid-template-columns: minmax(0, 1fr) }
header, .bar { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 4px 16px }
h1, h2, h3, p, dl, dd, figure, ol, ul { margin: 0; padding: 0 }
ol { list-style: none }
h1, h2, b { color: var(--text-strong); font-weight: 600 }
h1 { font-size: 20px }
h2 { font-size: 14px }
h3 { margin-bottom: 4px; font-size: 12px; font-weight: 600 }
small { font-size: 12px; font-weight: 400 }
a { color: var(--accent); text-decoration: none }
a:hover { text-decoration: underline }
a[aria-current] { color: var(--text-strong); font-weight: 600 }
nav { display: flex; flex-wrap: wrap; gap: 0 14px }
summary { cursor: pointer }
section { gap: 10px; padding: 14px clamp(10px, 3vw, 18px); background: var(--card); border: 1px solid var(--border); border-radius: var(--radius) }
.good { --tone: var(--ok) } .warn { --tone: var(--warn) } .bad { --tone: var(--danger) } .quiet { --tone: var(--muted) }
.muted, small, th, dt, summary, figcaption { color: var(--muted) }
.trouble, .badge { color: var(--tone) }
.badge { padding: 1px 8px; border-radius: 99px; font-size: 12px; font-weight: 500; white-space: nowrap; background: color-mix(in srgb, currentColor 12%, transparent) }
.dot { padding-left: 14px; text-indent: -14px }
.dot::before { content: ""; display: inline-block; width: 7px; height: 7px; margin-right: 7px; border-radius: 50%; background: var(--tone) }
.problems { gap: 4px; border-color: color-mix(in srgb, var(--warn) 45%, var(--border)); background: color-mix(in srgb, var(--warn) 7%, var(--card)) }
.problems ul { padding-left: 18px }
.problems li { white-space: pre-line }
.swatch { width: 8px; height: 8px; margin-right: 7px }

.row { display: grid; grid-template-columns: minmax(0, 1fr); gap: 2px 16px; padding: 7px 0; border-top: 1px solid var(--border) }
.row > :first-child { display: flex; align-items: baseline; justify-content: space-between; gap: 8px }
.call b { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden; font-weight: 500 }
.call :is(p, ol) { font-size: 12px }
@media (min-width: 720px) {
  .backend { grid-template-columns: 260px minmax(0, 1fr) }
  .call { grid-template-columns: minmax(0, 5fr) minmax(0, 4fr); grid-template-rows: auto 1fr }
  .call ol { grid-area: 1 / 2 / 3 }
}

dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(130px, 1fr)); gap: 12px }
dd { font-size: 22px; font-weight: 600; color: var(--text-strong) }
dd small { display: block }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 6px 0 6px 6px; text-align: right }
th { font-size: 12px; font-weight: 500 }
td { border-top: 1px solid var(--border) }
:is(th, td):first-child { padding-left: 0; text-align: left }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(340px, 100%), 1fr)); gap: 12px 28px }
.chart { display: block; width: 100%; max-width: 520px; margin-top: 6px; overflow: visible }
.chart line { stroke: var(--border) }
.chart text { fill: var(--muted); font-size: 11px }
@media (max-width: 480px) {
  tr { display: flex; flex-wrap: wrap; gap: 0 12px; padding: 6px 0; border-top: 1px solid var(--border) }
  tr:has(th) { display: none }
  td { padding: 0; border: 0 }
  td:first-child { width: 100% }
  td[data-head]::before { content: attr(data-head) " "; color: var(--muted) }
  .chart text { font-size: 13px }
}
`
