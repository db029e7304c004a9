import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Redacted from "effect/Redacted"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as SchemaGetter from "effect/SchemaGetter"
import * as SchemaIssue from "effect/SchemaIssue"
import * as Struct from "effect/Struct"
import type { Backend } from "../backend/backend.ts"
import { parseServerUrl } from "../backend/server-url.ts"
import { InvalidSettings } from "../errors.ts"
import { limits } from "../limits.ts"
import { coerce } from "../input/coerce.ts"
import { explain } from "../input/explain.ts"
import { shapeOf } from "../input/shape.ts"
import { parseSite, type Sites } from "../text/url.ts"

/** A string that `parse` puts in its one form, or refuses with `message`. */
export const parsed = <A>(parse: (text: string) => A | undefined, message: string): Schema.Codec<A, string> =>
  Schema.String.pipe(
    Schema.decodeTo(Schema.Unknown as Schema.Codec<A>, {
      decode: SchemaGetter.transformEffect((text) => {
        const value = parse(text.trim())
        return value === undefined ? Effect.fail(new SchemaIssue.InvalidValue({ message })) : Effect.succeed(value)
      }),
      encode: SchemaGetter.transform(String),
    }),
  )

export const Endpoint = parsed((text) => {
  const url = parseServerUrl(text)
  return typeof url === "string" ? url : undefined
}, "must be an http(s) URL with no password and no ?query; a key belongs in apiKey")

/** A server of the user's own may sit behind basic auth. */
const OwnServer = parsed(
  parseServerUrl,
  "must be an http(s) URL such as http://localhost:8888, with no ?query; in a password, write / as %2F, ? as %3F and # as %23",
)

const Domain = parsed(parseSite, "must be a domain such as example.com")

const StoreChoice = parsed((text) => {
  if (/^(?:sqlite|memory)$/i.test(text)) return text.toLowerCase()
  return /^rediss?:\/\//i.test(text) && URL.canParse(text)
    ? text.replace(/^\w+/, (scheme) => scheme.toLowerCase())
    : undefined
}, 'must be "sqlite", "memory", or a redis:// or rediss:// URL')

/** Where a key is kept. Only OpenClaw resolves `file`, `exec` and `store`. */
export const KeyReference = Schema.Struct({
  source: Schema.Literals(["env", "file", "exec", "store"]),
  id: Schema.String,
  provider: Schema.optionalKey(Schema.String),
})
/** Where a key is kept. Only OpenClaw resolves `file`, `exec` and `store`. */
export type KeyReference = typeof KeyReference.Type

const oneKey = [Schema.RedactedFromValue(Schema.String), KeyReference] as const
export const ApiKey = Schema.Union([...oneKey, Schema.Array(Schema.Union(oneKey))])
export type ApiKey = typeof ApiKey.Type

/** An optional setting, with the words that forms and the reference page show. */
export const setting = <S extends Schema.Top>(schema: S, description: string): Schema.optionalKey<S["Rebuild"]> =>
  Schema.optionalKey(schema.pipe(Schema.annotateEncoded({ description })))

export const wholeBetween = (minimum: number, maximum: number): Schema.Int =>
  Schema.Int.check(Schema.isBetween({ minimum, maximum }))
export const between = (minimum: number, maximum: number): Schema.Finite =>
  Schema.Finite.check(Schema.isBetween({ minimum, maximum }))
export const Amount = Schema.Finite.check(Schema.isGreaterThanOrEqualTo(0))

export const ResultCount = wholeBetween(1, limits.resultsPerQuery)

export const backendFields = {
  apiKey: setting(
    ApiKey,
    'A key, "${NAME}" for the key in that variable, or a list of either. Default: the usual variable.',
  ),
  baseUrl: setting(Endpoint, "Another endpoint. Once any is set, only backends that the settings name are used."),
  enabled: setting(Schema.Boolean, "false: never ask this backend."),
  allowKeyless: setting(Schema.Boolean, "Ask this backend without a key. Default: the general allowKeyless."),
  timeoutSeconds: setting(between(0.05, 3600), "The longest that one request may take."),
  ratePerSecond: setting(between(0.001, 1000), "The most requests a second, for each key."),
  usdPerThousand: setting(Amount, "Your price for 1,000 calls, or for 1,000 credits where the vendor counts those."),
}

const ownServerFields = {
  ...backendFields,
  baseUrl: setting(OwnServer, "Your own server, with user:password@ if it is behind basic auth."),
}

export const generalFields = {
  allowKeyless: setting(Schema.Boolean, "Fall back on vendors' keyless allowances."),
  merge: setting(Schema.Boolean, "Ask several backends at once and fuse their results."),
  hedge: setting(Schema.Boolean, "Start a second request when the first is slower than usual."),
  count: setting(ResultCount, "Results in one answer."),
  maxTokens: setting(wholeBetween(1, 1_000_000), "Tokens of result text in one search's answer."),
  readTop: setting(
    wholeBetween(0, limits.readTop),
    "Read this many of the first results with direct, and choose passages from their pages.",
  ),
  timeoutSeconds: setting(between(0.05, 3600), "The deadline of a whole search, failover included."),
  cacheTtlMinutes: setting(Amount, "How long a reply is reused. 0 turns the cache off."),
  includeDomains: setting(Schema.Array(Domain), "Keep to these sites. A query can only narrow them."),
  excludeDomains: setting(Schema.Array(Domain), "Never return these sites."),
  budget: setting(
    Schema.Struct({
      dailyUsd: setting(Amount, "The most to spend in a UTC day, in US dollars."),
      monthlyUsd: setting(Amount, "The most to spend in a UTC month, in US dollars."),
    }),
    "Spending caps. There is none unless set.",
  ),
  store: setting(
    StoreChoice.pipe(Schema.decodeTo(Schema.RedactedFromValue(Schema.String))),
    'Where the cache, health and ledger live: "sqlite", "memory", or a redis:// or rediss:// URL.',
  ),
  audit: setting(Schema.Literals(["full", "no-queries", "off"]), "What the audit file records."),
}

/** One backend's settings: those that all have, and the vendor's own options. */
export type BackendSettings = Schema.Struct<typeof ownServerFields>["Type"] & Readonly<Record<string, unknown>>

type General = Schema.Struct<typeof generalFields>["Type"]

/** Settings laid over others. */
export type Overrides = { readonly [Key in keyof General]?: General[Key] | undefined } & {
  readonly use?: ReadonlyArray<string> | undefined
  readonly backends?: Readonly<Record<string, BackendSettings>> | undefined
  /** Ask a backend even if the cache has an answer. */
  readonly fresh?: boolean | undefined
}

/** The settings in force, with every default filled in. */
export interface Policy extends Required<General> {
  readonly use?: ReadonlyArray<string>
  readonly backends: Readonly<Record<string, BackendSettings>>
  readonly fresh?: boolean
  /** The program runs in a host, whose operator has a DeepSeek key and rules of their own for fetching pages. */
  readonly inHost?: boolean
  /** The file that they are read from, for errors to name. */
  readonly file?: string
  /** No vendor may be asked. */
  readonly directOnly?: boolean
  /** Backends to ask first. Unlike `use`, it adds none and leaves keyless ones a fallback. */
  readonly order?: ReadonlyArray<string>
  /** By backend, where its `apiKey` is written, when an entry has a setting of its own for it. */
  readonly keyPlaces?: Readonly<Record<string, string>>
}

export const defaults: Policy = {
  allowKeyless: true,
  merge: false,
  hedge: true,
  count: 8,
  maxTokens: 2000,
  readTop: 0,
  timeoutSeconds: 25,
  cacheTtlMinutes: 15,
  includeDomains: [],
  excludeDomains: [],
  budget: {},
  store: Redacted.make("sqlite"),
  audit: "full",
  backends: {},
}

/** An error that was found after the settings were decoded, with the name of their file. */
export const namingFile = ({ file }: Policy, error: InvalidSettings): InvalidSettings =>
  file === undefined ? error : new InvalidSettings({ problem: `${file}: ${error.problem}` })

export const sitesOf = (policy: Policy): Sites => ({ include: policy.includeDomains, exclude: policy.excludeDomains })

const laidOver = <A extends object>(base: A, over: object): A => ({
  ...base,
  ...Object.fromEntries(Object.entries(over).filter(([, value]) => value !== undefined)),
})

/** Lays overrides over a policy. A backend's settings are merged field by field. */
export const override = (policy: Policy, overrides: Overrides | undefined): Policy => {
  if (overrides === undefined) return policy
  const backends = Object.entries(overrides.backends ?? {}).map(([id, own]) => [
    id,
    laidOver(policy.backends[id] ?? {}, own),
  ])
  const use = overrides.use?.map((id) => id.trim().toLowerCase())
  const count =
    overrides.count === undefined
      ? undefined
      : Math.min(Math.max(Math.round(overrides.count) || 1, 1), limits.resultsPerQuery)
  return {
    ...laidOver(policy, { ...overrides, use, count }),
    backends: { ...policy.backends, ...Object.fromEntries(backends) },
  }
}

/** The one Schema of the settings, for these backends. A host may keep fields of its own `beside` them. */
export const settingsSchema = <const Beside extends Schema.Struct.Fields = {}>(
  backends: ReadonlyArray<Backend>,
  beside?: Beside,
): Schema.Codec<Overrides & Schema.Struct<Beside>["Type"], unknown> => {
  const Use = Schema.Array(Schema.Literals(backends.map(({ id }) => id))).check(
    Schema.isMinLength(1, { message: "must name a backend, or be left out" }),
  )
  const own = backends.map(({ id, options, selfHosted, selfHostable }) => {
    const fields = selfHosted || selfHostable ? ownServerFields : backendFields
    return [id, Schema.optionalKey(Schema.Struct({ ...fields, ...options }))] as const
  })
  return Schema.Struct({
    use: setting(Use, "Exactly these backends, in this order. Default: those with a key, then the keyless ones."),
    ...generalFields,
    backends: setting(Schema.Struct(Object.fromEntries(own)), "Each backend's own settings."),
    ...beside,
  }) as unknown as Schema.Codec<Overrides & Schema.Struct<Beside>["Type"], unknown>
}

/** Decodes settings strictly, after putting right what is plainly meant. `where` names the block in a message. */
export const settingsDecoder = <A>(
  schema: Schema.Codec<A, unknown>,
  where = "",
): ((raw: unknown) => Result.Result<A, InvalidSettings>) => {
  const decode = Schema.decodeUnknownResult(schema, { onExcessProperty: "error", errors: "all" })
  return (given) => {
    // `$schema` is for editors.
    const raw = Predicate.hasProperty(given, "$schema") ? Struct.omit(given, ["$schema"]) : given
    // Coercing needs the Schema's shape, which is too slow to build on every start.
    return Result.orElse(decode(raw ?? {}), () => {
      const shape = shapeOf(schema)
      const coerced = coerce(shape, raw, false)
      return Result.mapError(
        decode(coerced),
        (error) => new InvalidSettings({ problem: where + explain(error, shape, coerced) }),
      )
    })
  }
}
