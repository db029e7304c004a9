// What every backend must do.
import { readdirSync } from "node:fs"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as fc from "fast-check"
import { describe, expect, it } from "vitest"
import type { Operation } from "../../../src/domain/backend/backend.ts"
import { parseJson } from "../../../src/domain/input/json.ts"
import { type OperationName, outputRules, type OutputRules } from "../../../src/domain/backend/operations.ts"
import { version } from "../../../src/domain/version.ts"
import { builtInBackends } from "../../../src/layers/backends/all.ts"
import { holds } from "../../support/fuzz.ts"
import { echoKey, readSample, rows, status, type Vendor } from "../../support/upstream.ts"
import { dialects } from "../../support/upstream/dialects.ts"
import { CHAOXI, GUIDE, KEY, limited, NOW, read, search } from "./harness.ts"

const FAMILY = "👨‍👩‍👧"

/** A sample's body with some of its values, at any depth, replaced by others. */
const damaged = (value: unknown): fc.Arbitrary<unknown> => {
  const odd = fc.oneof(fc.constantFrom(undefined, null, -1, 1e308, "", [null], GUIDE), fc.jsonValue({ maxDepth: 1 }))
  const inner = typeof value === "string" && value.startsWith("{") ? parseJson(value) : undefined
  const kept = inner
    ? damaged(inner).map((each) => JSON.stringify(each))
    : Array.isArray(value)
      ? fc.tuple(...value.map(damaged))
      : typeof value === "object" && value !== null
        ? fc.record(Object.fromEntries(Object.entries(value).map(([name, field]) => [name, damaged(field)])))
        : fc.constant(value)
  return fc.oneof({ weight: 12, arbitrary: kept }, { weight: 1, arbitrary: odd })
}

const vendors = builtInBackends.filter(({ direct }) => !direct)

describe.each(vendors)("$id", ({ id, colour, keyless, operations }) => {
  const vendor = id as Vendor
  const { keyHeader } = dialects[vendor]
  const asks = [...(operations.search ? [search] : []), ...(operations.read ? [read] : [])]

  it("is sent our User-Agent, and the key in one header and nowhere else", async () => {
    for (const ask of asks) {
      const { sent, outcome } = await ask(vendor)
      const carriers = Object.entries(sent?.headers ?? {}).filter(([, value]) => value?.includes(KEY))
      expect(carriers).toEqual([keyHeader ? [keyHeader, KEY] : ["authorization", `Bearer ${KEY}`]])
      expect(JSON.stringify([sent?.target, sent?.body])).not.toContain(KEY)
      expect([outcome, sent?.headers["user-agent"]]).toEqual(["ok", `searchlayer/${version}`])
      expect((await ask(vendor, { reply: echoKey() })).notes).toEqual([expect.not.stringContaining(KEY)])
    }
  })

  it("has a colour of its own, and says how much it gives without a key", () => {
    expect(vendors.filter((other) => other.colour === colour)).toHaveLength(1)
    expect(colour).toMatch(/^#[\da-f]{6}$/)
    expect(Boolean(keyless?.allowance)).toBe(Object.values(operations).some((operation) => operation.keyless))
  })

  it("fails on a reply in no known form", async () => {
    for (const body of [
      "",
      "<html>Log in</html>",
      '{"results":[{"url"',
      {},
      [],
      null,
      { results: 3, result: {}, data: 3 },
    ]) {
      for (const ask of asks) expect((await ask(vendor, { reply: status(200, body) })).outcome).toBe("upstream")
    }
  })

  it("makes an answer or a refusal of any damaged sample", async () => {
    const samples = readdirSync(new URL(`../../fixtures/${id}`, import.meta.url)).map((file) => {
      const { body, ...head } = readSample(`${id}/${file.replace(".http", "")}`)
      const json = parseJson(/^data: (.*)/m.exec(body)?.[1] ?? body)
      return fc
        .tuple(damaged(json), fc.nat(body.length))
        .map(([json, end]) => ({ ...head, json, text: body.slice(0, end) }))
    })
    const input = { words: "w", count: 8, include: [], exclude: [], languages: [], url: GUIDE, requestId: "1" }
    await holds(
      fc.property(fc.oneof(...samples), (reply) => {
        const send = () => Effect.succeed({ ...reply, events: [], receivedAt: NOW })
        for (const [name, operation] of Object.entries(operations)) {
          const call = { key: Redacted.make(KEY), endpoint: GUIDE, options: {}, now: NOW, send }
          const result = Effect.runSync(Effect.result((operation as Operation<unknown, unknown>).run(input, call)))
          if (Result.isFailure(result)) {
            expect((result.failure._tag === "Refusal" && result.failure.waitMs) || 0).toSatisfy(
              (ms) => ms >= 0 && ms <= 86_400_000,
            )
            continue
          }
          const { schema, tidy } = outputRules[name as OperationName] as OutputRules<unknown, unknown>
          expect(Result.getOrUndefined(tidy(result.success.value, NOW))).toSatisfy(
            Schema.is(Schema.UndefinedOr(schema)),
          )
          expect(result.success.cost?.usd ?? 0).toSatisfy((usd) => usd >= 0 && usd < 1e6)
        }
      }),
      100,
    )
  })
})

describe.each(vendors.flatMap(({ id, operations }) => (operations.search ? [id as Vendor] : [])))(
  "a search at %s",
  (vendor) => {
    const odd = [
      { url: "javascript:alert(1)", text: "a" },
      { url: 7 as never, text: "b" },
    ]

    it("loses only the odd rows, and fails if there are no others", async () => {
      const reply = rows([{ url: GUIDE, title: null, text: "c" }, ...odd, { url: CHAOXI, text: "d" }])
      expect((await search(vendor, { reply })).results).toMatchObject([{ url: GUIDE }, { url: CHAOXI }])
      expect((await search(vendor, { reply: rows(odd) })).outcome).toBe("upstream")
    })

    it("keeps the site and whole characters of an over-long query", async () => {
      const { outcome, sent, args } = await search(vendor, {}, `${FAMILY.repeat(450)} site:a.com`)
      const text = String(args["search_queries"] ?? sent?.query)
      expect(outcome).toMatch(/ok|empty/)
      expect(text.length).toBeLessThanOrEqual(dialects[vendor].longestQuery ?? 4000)
      expect(text.replaceAll(FAMILY, "")).toMatch(/^( (site:)?a\.com)?$/)
      expect(JSON.stringify([args, sent?.headers])).toContain("a.com")
    })

    it.each([".gov", "gov.cn", "nhs.uk"])(
      "enforces the suffix %s here, and sends it in no field for domains",
      async (suffix) => {
        const inside = `https://tides.${suffix.replace(/^\./, "")}/`
        const reply = rows([
          { url: GUIDE, text: "a" },
          { url: inside, text: "b" },
        ])
        const kept = await search(vendor, { reply }, `tides site:${suffix}`)
        const dropped = await search(vendor, { reply }, "tides", { excludeDomains: [suffix] })
        const mixed = await search(vendor, { reply }, "tides", { includeDomains: [suffix, "example.com"] })
        expect([kept, dropped, mixed].map(({ results }) => results.map(({ url }) => url))).toEqual([
          [inside],
          [GUIDE],
          [GUIDE, inside],
        ])
        for (const { args } of [kept, dropped, mixed])
          expect(JSON.stringify(args)).not.toMatch(/["|]-?\.?(?:gov|gov\.cn|nhs\.uk|example\.com)["|]/)
      },
    )

    it("reads a result that is full of brackets", async () => {
      const reply = rows([{ url: GUIDE, text: `Tides. ${'[{\\"'.repeat(300_000)}` }])
      expect((await search(vendor, { reply })).outcome).toBe("ok")
    })

    it("believes a stated wait up to a day", async () => {
      expect(await search(vendor, { reply: status(429, {}, { "retry-after": "9".repeat(400) }) })).toMatchObject(
        limited(86_400_000),
      )
    })
  },
)
