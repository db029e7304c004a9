import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Struct from "effect/Struct"
import type { Backend } from "../../../domain/backend/backend.ts"
import { type InvalidSettings, StoreFailure } from "../../../domain/errors.ts"
import { endpointOf, isOff, variantOf } from "../../../domain/routing/choice.ts"
import { pointsElsewhere } from "../../../domain/settings/relay.ts"
import { builtInBackends } from "../../../layers/backends/all.ts"
import { deepseek } from "../../../layers/backends/deepseek.ts"
import { Planner } from "../../../services/Planner.ts"
import { Status } from "../../../services/Status.ts"
import { bareKey, givenKeys } from "../../../domain/settings/keys.ts"
import type { KeyOutcome, KeySlot } from "../protocol.ts"
import { currentSettings, type PageContext } from "./context.ts"
import { switched } from "./saved.ts"
import type { DshSettings } from "./settings.ts"

/** The credential that a backend's key is read from. There is none when the row gives the key itself, or several. */
const credentialOf = (backend: Backend, { policy, tavilyCredential }: DshSettings): string | undefined => {
  if (backend.id === "tavily" && tavilyCredential) return tavilyCredential
  const [given, ...more] = givenKeys(policy.backends[backend.id]?.apiKey)
  if (given === undefined) return variantOf(backend, policy).key?.variable
  return more.length > 0 || Redacted.isRedacted(given) || given.source !== "env" ? undefined : given.id
}

/** What DSH takes as a credential's name. */
const CREDENTIAL_NAME = /^[A-Za-z_]\w*$/

/** A key pasted where a credential's name belongs must not reach the browser. */
const shown = (name: string): string => (/^(?:[A-Z_][A-Z0-9_]{0,63}|[a-z_]{1,62}\d{0,2})$/.test(name) ? name : "***")

/** Whether DSH's own model sends the credential `name` somewhere other than `endpoint`. */
const isModelsElsewhere = async (
  { model, credentials }: PageContext,
  name: string,
  endpoint: string,
): Promise<boolean> => {
  if (name !== model.apiKeyEnv) return false
  const variables = await Promise.all(
    (deepseek.key?.endpointVariables ?? []).map(async (id) => credentials?.resolve(id)),
  )
  return pointsElsewhere(model.baseURL || variables.find(Boolean)?.value || deepseek.baseUrl, endpoint)
}

export const slotOf = Effect.fnUntraced(function* (
  context: PageContext,
  backend: Backend,
  settings: DshSettings,
): Effect.fn.Return<KeySlot, never, Planner> {
  const { credentials } = context
  const id = credentialOf(backend, settings)
  if (id === undefined || !CREDENTIAL_NAME.test(id)) return { name: undefined, holder: undefined, lock: "config" }
  const name = shown(id)
  if (credentials === undefined) return { name, holder: undefined, lock: "no-service" }
  const { configured, source, writable } = yield* Effect.promise(() => credentials.describe(id))
  const holder = !configured
    ? undefined
    : source === "env" || !writable
      ? "environment"
      : source === "file"
        ? "saved"
        : "dotenv"
  if (id === backend.key?.variable && (yield* (yield* Planner).keyring(backend, settings.policy)).leftAloneFor)
    return { name, holder, lock: "relay" }
  if (!writable) return { name, holder, lock: "environment" }
  const endpoint = endpointOf(backend, settings.policy)
  const isModels = configured && (yield* Effect.promise(() => isModelsElsewhere(context, id, endpoint)))
  return { name, holder, lock: isModels ? "model" : undefined }
})

// The host's own message is not passed on, since it could quote what it was given.
const writing = (name: string, write: () => Promise<void>): Effect.Effect<void, StoreFailure> =>
  Effect.tryPromise({
    try: write,
    catch: () => new StoreFailure({ problem: `DSH could not write the credential ${shown(name)}` }),
  })

/** The backend that a call of the page names, and where its key is kept now. */
const placeOf = Effect.fnUntraced(function* (context: PageContext, id: string) {
  const backend = builtInBackends.find((each) => each.id === id)!
  const settings = yield* currentSettings(context)
  const slot = yield* slotOf(context, backend, settings)
  return { ...slot, backend, name: credentialOf(backend, settings), policy: settings.policy }
})

export const saveKey = Effect.fnUntraced(function* (
  context: PageContext,
  { backend: id, key, unchecked }: { backend: string; key: Redacted.Redacted; unchecked?: boolean },
): Effect.fn.Return<KeyOutcome, InvalidSettings | StoreFailure, Planner | Status> {
  const { credentials } = context
  const { backend, name, lock, policy } = yield* placeOf(context, id)
  if (!credentials || !name || lock) return { verdict: "locked" }
  const check = yield* (yield* Status).checkKey(id, key)
  if (check.verdict !== "good" && !(check.verdict === "unknown" && unchecked)) return check
  yield* writing(name, () => credentials.set(name, bareKey(Redacted.value(key))))
  // Such a key is usually a chat key, but one that is saved here is meant for search.
  if (backend.key?.onlyWhenNamed && !isOff(backend, policy))
    yield* context.saved.update((before) => Effect.succeed(switched(before, id, true)))
  return check
})

export const removeKey = Effect.fnUntraced(function* (
  context: PageContext,
  { backend: id }: { backend: string },
): Effect.fn.Return<void, InvalidSettings | StoreFailure, Planner> {
  const { credentials } = context
  const { name, holder, lock } = yield* placeOf(context, id)
  // A gateway's key that was saved into the model's empty slot must be able to leave it again.
  if (!credentials || !name || (lock && lock !== "model") || holder !== "saved")
    return yield* new StoreFailure({ problem: `${id} has no key that this page can remove` })
  yield* writing(name, () => credentials.unset(name))
  // Its place and its switch were chosen for that key. Left on, it would be missed, or be asked without one.
  yield* context.saved.update(({ order, enabled, ...rest }) =>
    Effect.succeed({
      ...rest,
      ...(order && { order: order.filter((each) => each !== id) }),
      ...(enabled && { enabled: enabled[id] ? Struct.omit(enabled, [id]) : enabled }),
    }),
  )
})
