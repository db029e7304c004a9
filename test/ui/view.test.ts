import { expect, it } from "vitest"
import { countLine, noActivity } from "../../src/domain/usage/activity.ts"
import { en as pageEn } from "../../src/ui/dsh/en.ts"
import { zh as pageZh } from "../../src/ui/dsh/zh.ts"
import { attemptLine, outcomeOf } from "../../src/ui/view/calls.ts"
import { en } from "../../src/ui/view/en.ts"
import { translator } from "../../src/ui/view/text.ts"
import { usageChart } from "../../src/ui/view/usage-chart.ts"
import { zh } from "../../src/ui/view/zh.ts"

const blanks = (phrases) =>
  Object.fromEntries(Object.entries(phrases).map(([name, text]) => [name, text.match(/\{\w+\}/g)?.sort()]))

it("each Chinese phrase fills in what the English one does, and none is worded twice", () => {
  expect(blanks({ ...zh, ...pageZh })).toEqual(blanks({ ...en, ...pageEn }))
  expect(Object.keys(pageEn).filter((name) => name in en)).toEqual([])
})

it("an attempt and a call are told in words, with the status", () => {
  const failed = { backend: "exa", outcome: "upstream", status: 503, ms: 1200 }
  const unsent = { backend: "exa", outcome: "unreachable", unsent: true, detail: "no such host", ms: 3 }
  const [english, chinese] = [translator("en"), translator("zh")]
  expect(attemptLine(english, failed, "Exa")).toBe("Exa: server error (HTTP 503) · 1.2 s")
  expect(attemptLine(chinese, unsent, "Exa")).toBe("Exa：无法连接（未发出） · no such host · 3 ms")
  const outcomes = [
    { status: "error", errorCode: "AllBackendsFailed" },
    { status: "error", errorCode: "constructor" },
    { status: "ok", attempts: [failed, { outcome: "ok" }] },
    { status: "ok", attempts: [{ outcome: "cancelled" }, { outcome: "ok" }] },
  ].map((line) => outcomeOf(english, line).text)
  expect(outcomes).toEqual(["No backend answered", "Internal fault", "Answered after a failure", "Answered"])
})

it("the chart has a bar for each day, stacked by backend, within its plot", () => {
  const day = "2028-02-29"
  const activity = noActivity()
  const attempts = Array.from({ length: 40 }, (_, index) => ({ backend: index < 15 ? "exa" : "deepseek" }))
  countLine(activity, { at: day, status: "ok", cached: false, attempts })
  const report = { month: "2028-02", activity, spending: [{ day, backend: "exa", costUsd: 0 }] }
  const { bars, plot, ticks } = usageChart(report, "requests")
  expect(bars).toHaveLength(29)
  expect(bars[28].segments).toMatchObject([
    { backend: "deepseek", amount: "25" },
    { backend: "exa", amount: "15", y: expect.closeTo(plot.top) },
  ])
  expect(ticks.map(({ label }) => label)).toEqual(["0", "10", "20", "30", "40"])
  expect(usageChart(report, "costUsd")).toBeUndefined()
})
