import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import type { Backend } from "../../domain/backend.ts"
import { type InvalidSettings, StoreFailure } from "../../domain/errors.ts"
import { isForRelay } from "../../layers/dispatch/keys.ts"
import type { Secrets } from "../../services/Secrets.ts"
import { Status } from "../../services/Status.ts"
import type { Credentials } from "./host.ts"
import type { KeyOutcome, KeySlot } from "./protocol.ts"
import type { DshSettings } from "./settings.ts"

/** The credential that a backend's key is read from. There is none when the row gives the key itself, or several. */
const credentialOf = (backend: Backend, { policy, tavilyCredential }: DshSettings): string | undefined => {
  if (backend.id === "tavily" && tavilyCredential) return tavilyCredential
  const [given, ...more] = Arr.ensure(policy.backends[backend.id]?.apiKey ?? []).filter(
    (key) => !Redacted.isRedacted(key) || Redacted.value(key).trim() !== "",
  )
  if (given === undefined) return backend.key?.variable
  return more.length > 0 || Redacted.isRedacted(given) || given.source !== "env" ? undefined : given.id
}

export const slotOf = Effect.fnUntraced(function* (
  credentials: Credentials | undefined,
  backend: Backend,
  settings: DshSettings,
): Effect.fn.Return<KeySlot, never, Secrets> {
  const name = credentialOf(backend, settings)
  // A key pasted where a credential's name belongs must not reach the browser.
  if (name === undefined || !/^[A-Z_][A-Z0-9_]{0,63}$/.test(name))
    return { name: undefined, holder: undefined, lock: "config" }
  if (credentials === undefined) return { name, holder: undefined, lock: "no-service" }
  const { configured, source, writable } = yield* Effect.promise(() => credentials.describe(name))
  const holder = !configured ? undefined : !writable ? "environment" : source === "file" ? "saved" : "dotenv"
  const isRelays = name === backend.key?.variable && (yield* isForRelay(backend, settings.policy))
  return { name, holder, lock: isRelays ? "relay" : writable ? undefined : "environment" }
})

// The host's own message is not passed on, since it could quote what it was given.
const writing = (name: string, write: () => Promise<void>): Effect.Effect<void, StoreFailure> =>
  Effect.tryPromise({
    try: write,
    catch: () => new StoreFailure({ problem: `DSH could not write the credential ${name}` }),
  })

export const saveKey = Effect.fnUntraced(function* (
  credentials: Credentials | undefined,
  backend: Backend,
  settings: DshSettings,
  { key, unchecked }: { readonly key: Redacted.Redacted; readonly unchecked?: boolean },
): Effect.fn.Return<KeyOutcome, InvalidSettings | StoreFailure, Secrets | Status> {
  const { name, lock } = yield* slotOf(credentials, backend, settings)
  if (!credentials || !name || lock) return { verdict: "locked" }
  const check = yield* (yield* Status).checkKey(backend.id, key)
  if (check.verdict === "refused" || (check.verdict === "unknown" && !unchecked)) return check
  yield* writing(name, () => credentials.set(name, Redacted.value(key).trim()))
  return check
})

export const removeKey = Effect.fnUntraced(function* (
  credentials: Credentials | undefined,
  backend: Backend,
  settings: DshSettings,
): Effect.fn.Return<void, StoreFailure, Secrets> {
  const { name, holder, lock } = yield* slotOf(credentials, backend, settings)
  if (!credentials || !name || lock || holder !== "saved")
    return yield* new StoreFailure({ problem: `${backend.id} has no key that this page can remove` })
  yield* writing(name, () => credentials.unset(name))
})
