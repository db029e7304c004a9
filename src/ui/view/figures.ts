// How the command and both hosts' pages write money and time. The browser loads this, so it imports nothing.

export const dollars = (usd: number): string =>
  `$${usd.toFixed(usd >= 1 || usd === 0 ? 2 : 5).replace(/(\.\d\d\d*?)0+$/, "$1")}`

export const duration = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`)

export const figure = (value: number): string => value.toLocaleString("en")
