// Both hosts draw this chart, one in the browser and one on the server, so it needs neither Node nor Effect.
import type { BackendStatus, UsageReport } from "../../domain/usage/status.ts"
import { dollars, figure } from "./figures.ts"

export const MEASURES = ["requests", "costUsd"] as const
export type Measure = (typeof MEASURES)[number]

export interface Segment {
  readonly backend: string
  /** Its figure, as it is shown. */
  readonly amount: string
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
}

export const colourOf = (backends: ReadonlyArray<BackendStatus>, id: string): string =>
  backends.find((backend) => backend.id === id)?.colour ?? "#9ca3af"

/** The smallest of 1, 2, 5, 10, 20… that is not below `least`. */
const roundStep = (least: number): number => {
  const power = 10 ** Math.floor(Math.log10(least))
  return power * ([1, 2, 5].find((multiple) => multiple * power >= least) ?? 10)
}

const daysOf = (month: string): Array<string> => {
  const length = new Date(Date.UTC(Number(month.slice(0, 4)), Number(month.slice(5)), 0)).getUTCDate()
  return Array.from({ length }, (_, index) => `${month}-${String(index + 1).padStart(2, "0")}`)
}

interface Figure {
  readonly day: string
  readonly backend: string
  readonly value: number
}

const sum = (items: ReadonlyArray<Figure>): number => items.reduce((total, { value }) => total + value, 0)

const STEPS = 4

const figuresOf = ({ spending, activity }: UsageReport, measure: Measure): Array<Figure> =>
  measure === "costUsd"
    ? spending.map(({ day, backend, costUsd }) => ({ day, backend, value: costUsd }))
    : Object.entries(activity.days).flatMap(([day, { backends }]) =>
        Object.entries(backends).map(([backend, { requests }]) => ({ day, backend, value: requests })),
      )

/** A month's requests or cost as bars by day, stacked by backend. There is no chart of nothing. */
export const usageChart = (
  report: UsageReport,
  measure: Measure,
  width = 420,
  height = 150,
): UsageChart | undefined => {
  const figures = figuresOf(report, measure)
    .filter(({ value }) => value > 0)
    .sort((a, b) => a.backend.localeCompare(b.backend))
  if (figures.length === 0) return undefined
  const format = measure === "requests" ? figure : dollars
  const days = daysOf(report.month).map((day) => ({ day, own: figures.filter((each) => each.day === day) }))

  const highest = Math.max(...days.map(({ own }) => sum(own)))
  const step = roundStep(Math.max(highest / STEPS, measure === "requests" ? 1 : 0.001))
  const steps = Math.max(1, Math.ceil(highest / step))
  const plot = { left: 50, right: width, top: 8, bottom: height - 20 }
  const heightOf = (value: number): number => (value / (steps * step)) * (plot.bottom - plot.top)
  const slot = (plot.right - plot.left) / days.length

  const bars = days.map(({ day, own }, index): Bar => {
    let y = plot.bottom
    const segments = own.map(({ backend, value }) => ({
      backend,
      amount: format(value),
      y: (y -= heightOf(value)),
      height: heightOf(value),
    }))
    const label = index === 0 || (index + 1) % 5 === 0 ? String(index + 1) : undefined
    return { day, x: plot.left + slot * (index + 0.15), width: slot * 0.7, label, segments }
  })
  const ticks = Array.from({ length: steps + 1 }, (_, index) => ({
    y: plot.bottom - heightOf(index * step),
    label: format(index * step),
  }))
  return { width, height, plot, ticks, bars }
}
