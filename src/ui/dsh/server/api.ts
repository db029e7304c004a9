import * as Effect from "effect/Effect"
import * as Ref from "effect/Ref"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as Struct from "effect/Struct"
import { InvalidArguments, type SearchError, type StoreFailure } from "../../../domain/errors.ts"
import { parseJson, reader } from "../../../domain/input/json.ts"
import { emptyLog, receiptOf } from "../../../domain/usage/call-log.ts"
import { Calls } from "../../../services/Calls.ts"
import { Status } from "../../../services/Status.ts"
import { Tavily } from "../../../services/Tavily.ts"
import type { SearchAnswer } from "../../../services/Search.ts"
import { Tools } from "../../../services/Tools.ts"
import { problemOf } from "../../../domain/problem.ts"
import type { Program } from "../../../layers/app/program.ts"
import { overview } from "./overview.ts"
import { removeKey, saveKey } from "./keys.ts"
import { AUDIT_PAGE_LINES, type PageCalls, type OptionName, type Trial } from "../protocol.ts"
import { filterFor, SHOWN } from "../../view/calls.ts"
import { BackendId, type Saved, switched } from "./saved.ts"
import type { PageContext } from "./context.ts"
import { typedOptions } from "./options.ts"

type Answer<A> = Effect.Effect<A, SearchError | StoreFailure, Program>
type Handler<A> = (context: PageContext, args: unknown) => Answer<A>

// The decoder's own message is not passed on, since it could quote a key.
const unknownCall = (): InvalidArguments => new InvalidArguments({ problem: "This is not a call that the page makes." })

const taking = <const Fields extends Record<string, Schema.Codec<unknown, unknown>>, A>(
  fields: Fields,
  handle: (context: PageContext, args: Schema.Struct<Fields>["Type"]) => Answer<A>,
): Handler<A> => {
  const schema = Schema.Struct(fields) as unknown as Schema.Codec<Schema.Struct<Fields>["Type"], unknown>
  const decode = Schema.decodeUnknownEffect(schema, { onExcessProperty: "error" })
  return (context, raw) => Effect.flatMap(Effect.mapError(decode(raw), unknownCall), (args) => handle(context, args))
}

const trySearch = (query: string): Answer<Trial> => {
  const log = Ref.makeUnsafe(emptyLog)
  return Tools.use((tools) => tools.call("web_search", { query }, { fresh: true, caller: "settings page" })).pipe(
    Effect.map(({ answer }) => answer as SearchAnswer),
    (search) => Calls.use((calls) => calls.loggingTo(log)(search)),
    Effect.catch((error) =>
      Effect.map(Ref.get(log), (happened) => ({ ...receiptOf(happened), results: [], problem: problemOf(error) })),
    ),
  )
}

/** The user's own backends keep their places too, so that a key added later goes behind them. */
const moved = Effect.fnUntraced(function* (saved: Saved, backend: string, before: string) {
  const { backends } = yield* (yield* Status).report
  const group = backends.find(({ id }) => id === before)?.routes[0]?.group
  const order = backends
    .filter(({ id, routes: [first] }) => id !== backend && first && (!first.fallback || first.group === group))
    .flatMap(({ id }) => (id === before ? [backend, id] : [id]))
  return { ...saved, order: [...new Set([...order, ...(saved.order ?? [])])] }
})

const saveOptions = Effect.fnUntraced(function* ({ saved }: PageContext, typed: Readonly<Record<string, unknown>>) {
  const decoded = typedOptions(typed)
  if (Result.isFailure(decoded)) return { refused: decoded.failure }
  const changed = Object.keys(typed) as Array<OptionName>
  const { options = {} } = yield* saved.update((before) =>
    Effect.succeed({ ...before, options: { ...Struct.omit(before.options ?? {}, changed), ...decoded.success } }),
  )
  return { saved: options }
})

const handlers: { readonly [Name in keyof PageCalls]: Handler<ReturnType<PageCalls[Name]>> } = {
  overview,
  usage: () => Status.use((status) => status.usage()),
  quota: taking({ fresh: Schema.Boolean }, (_, { fresh }) => Tavily.use((tavily) => tavily.usage({ fresh }))),
  audit: taking(
    { text: Schema.String, shown: Schema.Literals(SHOWN), page: Schema.Natural },
    (_, { text, shown, page }) =>
      Status.use(({ audit }) =>
        audit({ text, ...filterFor(shown), offset: page * AUDIT_PAGE_LINES, limit: AUDIT_PAGE_LINES }),
      ),
  ),
  trySearch: taking({ query: Schema.String }, (_, { query }) => trySearch(query)),
  saveKey: taking(
    { backend: BackendId, key: Schema.RedactedFromValue(Schema.String), unchecked: Schema.optionalKey(Schema.Boolean) },
    saveKey,
  ),
  removeKey: taking({ backend: BackendId }, removeKey),
  saveOptions: taking({ options: Schema.Record(Schema.String, Schema.Unknown) }, (context, { options }) =>
    saveOptions(context, options),
  ),
  move: taking({ backend: BackendId, before: BackendId }, ({ saved }, { backend, before }) =>
    Effect.asVoid(saved.update((now) => moved(now, backend, before))),
  ),
  setEnabled: taking({ backend: BackendId, enabled: Schema.Boolean }, ({ saved }, { backend, enabled }) =>
    Effect.asVoid(saved.update((now) => Effect.succeed(switched(now, backend, enabled)))),
  ),
  reset: ({ saved }) => saved.reset,
}

const readCall = reader(
  Schema.Struct({
    call: Schema.Literals(Object.keys(handlers) as Array<keyof PageCalls>),
    args: Schema.optionalKey(Schema.Unknown),
  }),
)

/** Answers one request of the page: `{ call, args }` as JSON. */
export const answerPage = (context: PageContext, body: string): Answer<unknown> => {
  const request = readCall(parseJson(body))
  return request ? handlers[request.call](context, request.args) : Effect.fail(unknownCall())
}
