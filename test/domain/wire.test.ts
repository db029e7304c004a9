import { expect, it } from "vitest"
import { statedWait } from "../../src/domain/backend/wire.ts"

const receivedAt = Date.parse("2027-01-02T10:00:00Z")
const LATER = "Sat, 02 Jan 2027 10:00:30 GMT"

it.each<[Record<string, string>, number | undefined]>([
  [{ "retry-after": " 1.5 " }, 1_500],
  [{ "retry-after": LATER }, 30_000],
  [{ "retry-after": LATER, date: "Sat, 02 Jan 2027 10:00:20 GMT" }, 10_000],
  [{ "retry-after": "99999999" }, 86_400_000],
  ...["", "-5", "soon", "1e9", "GMT", "Thu, 01 Jan 1970 00:00:00 GMT"].map(
    (value): [Record<string, string>, undefined] => [{ "retry-after": value }, undefined],
  ),
])("reads the wait in %j as %j", (headers, ms) => {
  expect(statedWait({ status: 429, headers, text: "", json: undefined, events: [], receivedAt })).toBe(ms)
})
