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
  --danger: light-dark(#dc2626, #f87171); --radius: 10px; --font-body: system-ui, sans-serif; --font-mono: ui-monospace, monospace;
}
* { box-sizing: border-box }
body { margin: 0; background: var(--surface); color: var(--text); font: 13px/1.5 var(--font-body) }
main { max-width: 1120px; margin: auto; padding: 20px 24px 32px; display: grid; grid-template-columns: minmax(0, 1fr); gap: 14px }
header, .bar { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 4px 16px }
h1, h2, p, dl, dd, figure { margin: 0 }
h1 { font-size: 20px; color: var(--text-strong) }
h2 { font-size: 14px; color: var(--text-strong) }
a { color: var(--accent); text-decoration: none }
a:hover { text-decoration: underline }
a[aria-current] { color: var(--text-strong); font-weight: 600 }
nav { display: flex; gap: 14px }
code { font: 12px var(--font-mono) }
section { display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; padding: 14px 18px; background: var(--card); border: 1px solid var(--border); border-radius: var(--radius) }
.problems { gap: 4px; border-color: color-mix(in srgb, var(--warn) 45%, var(--border)); background: color-mix(in srgb, var(--warn) 7%, var(--card)) }
.problems ul { margin: 0; padding-left: 18px; overflow-wrap: anywhere }
.problems li { white-space: pre-line }
.muted, th, dt { color: var(--muted) }
.empty { padding: 20px 0; text-align: center; color: var(--muted) }
.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 6px 16px 6px 0; text-align: left; vertical-align: top; white-space: nowrap }
th:last-child, td:last-child { padding-right: 0 }
th { font-size: 12px; font-weight: 500 }
td { border-top: 1px solid var(--border) }
td b { color: var(--text-strong); font-weight: 600 }
.number { text-align: right }
.target { width: 34%; min-width: 180px; white-space: normal; overflow-wrap: anywhere; color: var(--text-strong) }
.target span { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden }
.asked { width: 24%; white-space: normal }
.asked span { white-space: nowrap }
.badge { padding: 1px 8px; border-radius: 99px; font-size: 12px; font-weight: 500; background: color-mix(in srgb, currentColor 12%, transparent) }
.ok { color: var(--ok) } .warn { color: var(--warn) } .danger { color: var(--danger) }
.swatch { width: 8px; height: 8px; margin-right: 7px }
dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(130px, 1fr)); gap: 12px }
dd { font-size: 22px; font-weight: 600; color: var(--text-strong); font-variant-numeric: tabular-nums }
dd small { font-size: 12px; font-weight: 400; color: var(--muted) }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(340px, 100%), 1fr)); gap: 12px 28px }
figcaption { margin-bottom: 6px; color: var(--muted) }
.chart { width: 100%; overflow: visible }
.chart line { stroke: var(--border) }
.chart text { fill: var(--muted); font-size: 11px }
.legend { display: flex; flex-wrap: wrap; gap: 2px 18px }
`
