// The built-in vendors under their own names, with no baseUrl. Only the network is faked.
import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as TestClock from "effect/testing/TestClock"
import { refusal } from "../../src/domain/backend/wire.ts"
import { memorySecrets } from "../../src/entries/testing/index.ts"
import { layerApp } from "../../src/layers/app/app.ts"
import { layerSettings } from "../../src/layers/settings.ts"
import { layerStatus } from "../../src/layers/status/status.ts"
import { Budget } from "../../src/services/Budget.ts"
import { Reader } from "../../src/services/Reader.ts"
import { Status } from "../../src/services/Status.ts"
import { Transport } from "../../src/services/Transport.ts"
import { tempDir } from "../support/process.ts"
import { burst, finished, searched } from "../support/scripts.ts"
import { withPolicy } from "./support.ts"

const KEY = "sk-0123456789abcdef"
const row = { url: "https://example.com/", title: "Tides", snippet: "text", content: "text", description: "text" }
const answer = { results: [row], web: { results: [row] }, type: "search", content: "The tide comes in twice a day." }

const reply =
  (status, ms = 0, headers = {}) =>
  (receiver) =>
    Effect.map(ms > 0 ? Effect.sleep(ms) : Effect.void, () => {
      receiver.head(status, headers)
      receiver.chunk(Buffer.from(JSON.stringify(status === 200 ? answer : {})))
    })
const ok = reply(200)

/** `replies` has, by a vendor's name, its replies in turn. The last repeats. */
const world = ({ settings = {}, env = {}, replies = {}, otherwise = ok }) => {
  const requests = []
  const send = ({ url, headers }, receiver) => {
    const { hostname } = new URL(url)
    const vendor = hostname.split(".").at(-2)
    const script = replies[vendor] ?? [otherwise]
    const turn = requests.filter((each) => each.vendor === vendor).length
    requests.push({ vendor, headers })
    return (script[turn] ?? script.at(-1))(receiver)
  }
  const app = layerApp({
    settings: layerSettings(Effect.succeed(settings)),
    secrets: memorySecrets(env),
    transport: Layer.succeed(Transport, { send }),
  })
  return {
    requests,
    asked: () => [...new Set(requests.map(({ vendor }) => vendor))],
    run: Effect.provide(Layer.provideMerge(layerStatus(tempDir("routing")), app)),
  }
}

const searxng = { baseUrl: "http://searx.example" }
const deepseek = { DEEPSEEK_API_KEY: KEY }

describe("who sees the query", () => {
  it.effect.each([
    [
      "use is the order, whatever the query's filters",
      { settings: { use: ["searxng", "exa"], backends: { searxng } } },
      "searx",
    ],
    ["one 503 from the user's own key", { env: deepseek, replies: { deepseek: [reply(503), ok] } }, "deepseek"],
    [
      "a 429 for a second",
      { env: deepseek, replies: { deepseek: [reply(429, 0, { "retry-after": "1" }), ok] } },
      "deepseek",
    ],
    ["a reply in 2.5 s", { env: deepseek, replies: { deepseek: [reply(200, 2500)] } }, "deepseek"],
    [
      "a reply in 4.9 s, with no hedge",
      { settings: { hedge: false }, env: deepseek, replies: { deepseek: [reply(200, 4900)] } },
      "deepseek",
    ],
    [
      "a key in the settings, and a stray one",
      { settings: { backends: { brave: { apiKey: KEY } } }, env: { EXA_API_KEY: KEY } },
      "brave",
    ],
  ])("%s", ([, setUp, vendor]) => {
    const { run, asked } = world(setUp)
    return Effect.map(searched({}, "tides after:2026-01-01"), ({ results }) => {
      expect(results).toHaveLength(1)
      expect(asked()).toEqual([vendor])
    }).pipe(run)
  })

  it.effect.each([
    ["one 503", [reply(503), ok], ["brave"]],
    ["a 429 for a second", [reply(429, 0, { "retry-after": "1" }), ok], ["brave"]],
    ["a reply in 2.5 s", [reply(200, 2500)], ["brave"]],
    ["two failures", [reply(503)], ["brave", "tavily"]],
    ["no reply", [() => Effect.never], ["brave", "tavily"]],
  ])("after %s from a key in the settings, a stray one is spent only if it must be", ([, brave, vendors]) => {
    const settings = { backends: { brave: { apiKey: KEY } } }
    const { run, asked } = world({ settings, env: { TAVILY_API_KEY: KEY }, replies: { brave } })
    return Effect.map(searched(), ({ notes }) => expect([asked(), notes]).toEqual([vendors, []])).pipe(run)
  })

  it.effect.each([{}, { apiKey: "" }, { apiKey: [] }, { timeoutSeconds: 5 }])(
    "the block %j names no backend",
    (exa) => {
      const { run, asked } = world({ settings: { backends: { searxng, exa } }, otherwise: reply(503) })
      return Effect.map(searched(), () => expect(asked()).toEqual(["searx"])).pipe(run)
    },
  )

  it.effect.each([
    [{}, "brave"],
    [{ inHost: true }, "deepseek"],
  ])("a found DeepSeek key leads only in a host (%#)", ([policy, first]) => {
    const { run, asked } = world({ settings: { backends: { brave: { apiKey: KEY } } }, env: deepseek })
    return Effect.andThen(withPolicy(policy), searched()).pipe(
      Effect.map(() => expect(asked()).toEqual([first])),
      run,
    )
  })

  it.effect("500 calls at once are 550 requests at most, and none is keyless", () => {
    // Each reply outlasts the hedge delay, as it seems to when our own process is busy.
    const { run, asked, requests } = world({ env: deepseek, replies: { deepseek: [reply(200, 1500)] } })
    return Effect.map(burst(500), (answers) => {
      expect(answers.filter(({ error }) => error)).toEqual([])
      expect(asked()).toEqual(["deepseek"])
      expect(requests.length).toBeLessThanOrEqual(550)
    }).pipe(run)
  })
})

describe("a found key", () => {
  it.effect.each([`Bearer ${KEY}`, `"${KEY}"\r\n`, `“bearer ${KEY}”`, `\u200b${KEY}\ufeff `, `Bearer '${KEY}'`])(
    "is sent bare when it was pasted as %j",
    (pasted) => {
      const { run, requests } = world({ env: { DEEPSEEK_API_KEY: pasted } })
      return Effect.map(searched(), () =>
        expect(requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${KEY}`]),
      ).pipe(run)
    },
  )

  it.effect("that holds a character that no key has is named in a note", () =>
    Effect.map(searched(), ({ notes }) => {
      expect(notes).toEqual([
        expect.stringMatching(/^Asked keyless .*, since the key in DEEPSEEK_API_KEY holds a space or a/),
      ])
    }).pipe(world({ env: { DEEPSEEK_API_KEY: "sk-密钥" } }).run),
  )

  it.effect.each([
    ["DEEPSEEK_API_KEY", "DEEPSEEK_BASE_URL"],
    ["DEEPSEEK_API_KEY", "DEEPSEEK_API_BASE"],
    ["FIRECRAWL_API_KEY", "FIRECRAWL_API_URL"],
    ["TAVILY_API_KEY", "TAVILY_BASE_URL"],
  ])("in %s is left alone when another variable names a private server (%#)", ([variable, endpoint]) => {
    const { run, requests } = world({ env: { [variable]: KEY, [endpoint]: "http://10.0.0.5:3002/v1" } })
    return Effect.map(searched(), ({ notes }) => {
      expect(JSON.stringify(requests)).not.toContain(KEY)
      expect(notes).toEqual([expect.stringContaining(`${endpoint} names another host`)])
    }).pipe(run)
  })

  it.effect("is used when that variable names the vendor itself", () => {
    const { run, asked } = world({ env: { ...deepseek, DEEPSEEK_API_BASE: "https://api.deepseek.com/v1" } })
    return Effect.map(searched(), () => expect(asked()).toEqual(["deepseek"])).pipe(run)
  })

  it.effect("that was refused is tried again, and a good check ends its cooldowns for every operation", () => {
    const { run } = world({ env: deepseek, replies: { deepseek: [reply(401), reply(401), reply(401), ok] } })
    const first = (answer) => answer.attempts?.[0]?.backend
    const read = Effect.map(
      finished(
        Effect.catch(
          Reader.use((reader) => reader.read("example.com", { use: ["deepseek"] })),
          Effect.succeed,
        ),
      ),
      ({ value }) => value,
    )
    return Effect.gen(function* () {
      expect([first(yield* searched()), first(yield* searched()) === "deepseek"]).toEqual(["deepseek", false])
      yield* TestClock.adjust("10 minutes")
      expect(first(yield* searched())).toBe("deepseek")
      expect((yield* read)._tag).toBe("InvalidApiKey")
      expect(yield* Status.use((status) => status.checkKey("deepseek", Redacted.make(KEY)))).toEqual({
        verdict: "good",
      })
      expect([(yield* searched()).path, first(yield* read)]).toEqual([["deepseek ok"], "deepseek"])
    }).pipe(run)
  })
})

it.effect("a connection that is never made costs nothing, and the transport's own cause is told", () => {
  const unconnected = refusal("unreachable", {
    reason: "connect-timeout",
    detail: "connecting timed out",
    cure: "Check the proxy.",
  })
  const otherwise = (receiver) =>
    Effect.andThen(
      Effect.sync(() => receiver.connecting(unconnected)),
      Effect.never,
    )
  return Effect.gen(function* () {
    expect((yield* searched()).error).toMatchObject({
      _tag: "Unreachable",
      message: expect.stringContaining("Check the proxy."),
    })
    expect(yield* Budget.use((budget) => budget.spending("1970-01"))).toEqual([])
  }).pipe(world({ settings: { budget: { dailyUsd: 0.05 } }, env: { TAVILY_API_KEY: KEY }, otherwise }).run)
})

it.effect("the hedge delay counts from the socket, and an endpoint is not asked again while it is connecting", () => {
  const late = (receiver) =>
    Effect.sync(() => receiver.connecting(refusal("unreachable"))).pipe(
      Effect.andThen(Effect.sleep(2000)),
      Effect.andThen(Effect.sync(receiver.sent)),
      Effect.andThen(reply(200, 800)(receiver)),
    )
  return Effect.map(searched(), ({ path }) => expect(path).toEqual(["deepseek ok"])).pipe(
    world({ env: deepseek, otherwise: late }).run,
  )
})

it.effect("each backend's own wait is told", () =>
  Effect.map(searched(), ({ error }) => {
    expect(error).toMatchObject({ _tag: "RateLimited", backend: "parallel", retryAfterMs: 95_000 })
    expect(error.message).toMatch(/^parallel is rate-limited for 95 s.*exa is rate-limited for 14 h/)
  }).pipe(
    world({
      settings: { use: ["exa", "parallel"] },
      replies: { parallel: [reply(429, 0, { "retry-after": "95" })], exa: [reply(429, 0, { "retry-after": "50400" })] },
    }).run,
  ),
)
