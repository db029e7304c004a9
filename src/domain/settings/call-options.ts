import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as Struct from "effect/Struct"
import type { Backend, VendorOptions } from "../backend/backend.ts"
import { InvalidArguments } from "../errors.ts"
import { type Decoder, inputDecoder } from "../input/decode.ts"
import { meansCount } from "../input/names.ts"
import { type BackendsForCall, OPEN_TO_CALLS, type Use } from "./input.ts"
import { Amount, backendFields, generalFields, type Overrides } from "./settings.ts"

/** Settings that one call may override. No key, endpoint, price, cap or store is among them. */
export interface CallOptions {
  /** Exactly these backends, in this order. */
  readonly use?: Use | undefined
  /** The deadline of the whole call, failover included. */
  readonly timeoutSeconds?: number | undefined
  /** Tokens of text in the answer. */
  readonly maxTokens?: number | undefined
  /** Results in the answer. */
  readonly count?: number | undefined
  /** Read this many of the first results with `direct` (0 to 5), and choose passages from their pages. */
  readonly readTop?: number | undefined
  /** Ask a backend even if the cache has an answer. */
  readonly fresh?: boolean | undefined
  /** How old a cached reply may be. */
  readonly cacheTtlMinutes?: number | undefined
  /** Ask several backends at once and fuse their results. */
  readonly merge?: boolean | undefined
  /** Start a second request when the first is slower than usual. */
  readonly hedge?: boolean | undefined
  /** Fall back on vendors' keyless allowances. */
  readonly allowKeyless?: boolean | undefined
  /** Each vendor's own options, by backend. */
  readonly backends?: BackendsForCall | undefined
  /** A call cannot set a cap: it belongs in the settings. */
  readonly budget?: never
  /** Who is asking, for the audit. */
  readonly caller?: string | undefined
}

const decodeOptions = inputDecoder(
  Schema.Struct({
    ...Struct.pick(generalFields, ["cacheTtlMinutes", "readTop", "merge", "hedge", "allowKeyless"]),
    use: Schema.optionalKey(
      Schema.Array(Schema.String).check(Schema.isMinLength(1, { message: "must name a backend" })),
    ),
    timeoutSeconds: Schema.optionalKey(Amount.check(Schema.isGreaterThan(0, { message: "must be more than 0" }))),
    maxTokens: Schema.optionalKey(Amount),
    count: Schema.optionalKey(Amount),
    fresh: Schema.optionalKey(Schema.Boolean),
    backends: Schema.optionalKey(Schema.Record(Schema.String, Schema.Record(Schema.String, Schema.Unknown))),
  }),
)

const withCount = (options: unknown): unknown => {
  if (!Predicate.isObject(options) || Predicate.isNotNullish(options["count"])) return options
  return { ...options, count: Object.entries(options).find(([name]) => meansCount(name))?.[1] }
}

const openFields = Struct.pick(backendFields, OPEN_TO_CALLS)

const vendorDecoder = ({ id, options, settingsOnly = [] }: Backend): Decoder<VendorOptions> => {
  const closed = [...Object.keys(backendFields).filter((name) => !(name in openFields)), ...settingsOnly]
  const decode = inputDecoder(Schema.Struct({ ...openFields, ...options }))
  return (given) => {
    const [name] = Object.entries(given ?? {}).find(([key, value]) => closed.includes(key) && value !== undefined) ?? []
    return name === undefined
      ? Result.map(decode(given), (known) => ({ ...(given as VendorOptions), ...known }))
      : Result.fail(
          new InvalidArguments({ problem: `A call cannot set backends.${id}.${name}. Put it in the settings.` }),
        )
  }
}

/** Decodes a call's options into what they override. Whatever else the object holds is dropped. */
export const overridesDecoder =
  (backends: ReadonlyArray<Backend>): Decoder<Overrides> =>
  (options) =>
    Result.flatMap(decodeOptions(withCount(options)), ({ backends: given = {}, ...general }) => {
      const named = backends.filter(({ id }) => Object.hasOwn(given, id))
      const own = Object.fromEntries(named.map((backend) => [backend.id, vendorDecoder(backend)(given[backend.id])]))
      return Result.map(Result.all(own), (decoded) => ({ ...general, backends: decoded }))
    })
