import * as fc from "fast-check"
import { expect, it } from "vitest"
import { parseDay, toIsoDate } from "../../src/domain/text/dates.ts"
import { flood, holds, textOf } from "../support/fuzz.ts"

const NOW = Date.parse("2027-01-02T10:00:00Z")

it.each([
  [
    "2026-11-03T08:30:00.000Z",
    [
      "2026-11-03T08:30:00+00:00",
      "2026-11-03T08:30:00",
      "2026-11-03 08:30:00",
      "2026-11-03T16:30:00+08:00",
      "2026-11-03T16:30+0800",
      "2026-11-03 16:30:00+08",
      "2026-11-03T08:30:00.000123Z",
      "Tue, 03 Nov 2026 08:30:00 GMT",
      "Tue, 3 Nov 2026 03:30:00 -0500",
      "Tue Nov 03 2026 16:30:00 GMT+0800 (China Standard Time)",
      "Nov 3, 2026, 8:30\u202fAM",
      "2026/11/03 08:30",
      "2026年11月3日 08:30",
    ],
  ],
  ["2026-11-03T08:30:00.045Z", ["2026-11-03T08:30:00.045Z"]],
  [
    "2026-11-03",
    [
      " 2026-11-03 ",
      "November 3, 2026",
      "Nov. 3, 2026",
      "3 Nov 2026",
      "2026年11月3日",
      "20261103",
      "2 months ago",
      "2026-11-03T99:99",
    ],
  ],
  ["2026-12-30", ["3 days ago", "3天前", "3 天前"]],
  ["2027-01-02", ["an hour ago", "5 mins ago"]],
  [
    undefined,
    [
      "",
      "N/A",
      "2026",
      "Nov 2026",
      "Decision 2026",
      "03/11/2026",
      "2026-02-30",
      "2026-02-30T08:00:00Z",
      "0001-01-01T00:00:00Z",
      "9999-12-31",
      "long ago",
    ],
  ],
])("reads as %s", (expected, spellings) => {
  for (const spelling of spellings) expect(toIsoDate(spelling, NOW), spelling).toBe(expected)
})

it("reads back any time in ISO 8601 and RFC 1123", async () => {
  await holds(
    fc.property(fc.integer({ min: 0, max: 4_000_000_000 }), (seconds) => {
      const date = new Date(seconds * 1000)
      for (const spelling of [date.toISOString(), date.toUTCString(), date.toISOString().slice(0, 19)])
        expect(toIsoDate(spelling, NOW)).toBe(date.toISOString())
    }),
  )
})

it("gives a real date or none", async () => {
  const spelling = textOf(
    "2026",
    "-11-03",
    "2999-12-31",
    "1000-01-01",
    "-",
    "31",
    "T",
    " ",
    "23:59",
    ":60",
    "Z",
    "+99:99",
    " Nov ",
    " PM",
    " years ago",
    "999",
  )
  await holds(
    fc.property(spelling, fc.nat(40), (text, length) => {
      for (const date of [toIsoDate(text.slice(0, length), NOW), parseDay(text.slice(0, length))?.day])
        if (date !== undefined) expect(new Date(date).toISOString().startsWith(date)).toBe(true)
    }),
  )
})

it.each(["1", "T1", "T1+1", " "])("refuses a megabyte of %j", (piece) => {
  expect([parseDay(`T${flood(piece)}x`), toIsoDate(flood(piece), NOW)]).toEqual([undefined, undefined])
})
