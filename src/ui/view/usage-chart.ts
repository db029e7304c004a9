// Both hosts draw this chart, one in the browser and one on the server, so it needs neither Node nor Effect.
import type { UsageReport } from "../../domain/usage/status.ts"
import { dollars } from "./figures.ts"

export { dollars }

export type Measure = "calls" | "costUsd"

/** The series of calls that the cache answered. No backend has this id. */
export const CACHE = "cache"

export interface Series {
  /** A backend's id, or `CACHE`. */
  readonly id: string
  readonly colour: string
  readonly total: number
}

export interface Segment extends Omit<Series, "total"> {
  readonly value: number
  readonly y: number
  readonly height: number
}

export interface Bar {
  /** As `YYYY-MM-DD`. */
  readonly day: string
  readonly x: number
  readonly width: number
  /** The day of the month, on the days that the axis names. */
  readonly label: string | undefined
  readonly total: number
  /** From the bottom up. */
  readonly segments: ReadonlyArray<Segment>
}

/** In SVG's coordinates. The bars stand within `plot`, and the axes' labels go left of it and below it. */
export interface UsageChart {
  readonly width: number
  readonly height: number
  readonly plot: { readonly left: number; readonly right: number; readonly top: number; readonly bottom: number }
  readonly ticks: ReadonlyArray<{ readonly y: number; readonly label: string }>
  /** One for each day of the month. */
  readonly bars: ReadonlyArray<Bar>
  /** Those with anything to show: the largest backend first, the cache last. */
  readonly series: ReadonlyArray<Series>
}

const COLOURS: Readonly<Record<string, string>> = {
  deepseek: "#4d6bfe",
  exa: "#14b8a6",
  parallel: "#f59e0b",
  tavily: "#a855f7",
  searxng: "#0ea5e9",
  brave: "#f4572e",
  bocha: "#ec4899",
  serper: "#84cc16",
  perplexity: "#0e7490",
  firecrawl: "#b45309",
  jina: "#15803d",
}

/** A backend keeps its colour from month to month. Each can be told on a light ground and on a dark one. */
export const colourOf = (id: string): string => COLOURS[id] ?? "#9ca3af"

/** The smallest of 1, 2, 5, 10, 20… that is not below `least`. */
const roundStep = (least: number): number => {
  const power = 10 ** Math.floor(Math.log10(least))
  return power * ([1, 2, 5].find((multiple) => multiple * power >= least) ?? 10)
}

const daysOf = (month: string): Array<string> => {
  const length = new Date(Date.UTC(Number(month.slice(0, 4)), Number(month.slice(5)), 0)).getUTCDate()
  return Array.from({ length }, (_, index) => `${month}-${String(index + 1).padStart(2, "0")}`)
}

const sum = (items: ReadonlyArray<{ readonly value: number }>): number =>
  items.reduce((total, { value }) => total + value, 0)

const STEPS = 4

/** A month's calls or cost as bars by day, stacked by backend. Calls include the cache's hits. */
export const usageChart = (report: UsageReport, measure: Measure, width = 520, height = 150): UsageChart => {
  const hits = measure === "calls" ? Object.entries(report.cacheHits) : []
  const figures = [
    ...report.spending.map((each) => ({ day: each.day, id: each.backend, value: each[measure] })),
    ...hits.map(([day, value]) => ({ day, id: CACHE, value })),
  ].filter(({ value }) => value > 0)
  const series = [...new Set(figures.map(({ id }) => id))]
    .map((id) => ({ id, colour: colourOf(id), total: sum(figures.filter((each) => each.id === id)) }))
    .sort((a, b) => Number(a.id === CACHE) - Number(b.id === CACHE) || b.total - a.total)
  const days = daysOf(report.month).map((day) => ({ day, own: figures.filter((each) => each.day === day) }))

  const highest = Math.max(...days.map(({ own }) => sum(own)))
  const step = roundStep(Math.max(highest / STEPS, measure === "calls" ? 1 : 0.001))
  const steps = Math.max(1, Math.ceil(highest / step))
  const plot = { left: 44, right: width, top: 8, bottom: height - 20 }
  const heightOf = (value: number): number => (value / (steps * step)) * (plot.bottom - plot.top)
  const slot = (plot.right - plot.left) / days.length

  const bars = days.map(({ day, own }, index): Bar => {
    let y = plot.bottom
    const segments = series.flatMap(({ id, colour }) => {
      const value = sum(own.filter((each) => each.id === id))
      return value > 0 ? [{ id, colour, value, y: (y -= heightOf(value)), height: heightOf(value) }] : []
    })
    const label = index === 0 || (index + 1) % 5 === 0 ? String(index + 1) : undefined
    return { day, x: plot.left + slot * (index + 0.15), width: slot * 0.7, label, total: sum(own), segments }
  })
  const ticks = Array.from({ length: steps + 1 }, (_, index) => ({
    y: plot.bottom - heightOf(index * step),
    label: measure === "calls" ? (index * step).toLocaleString("en") : dollars(index * step),
  }))
  return { width, height, plot, ticks, bars, series }
}
