import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import type { Backend } from "../../domain/backend/backend.ts"
import { endpointOf, isNamed, type Key, type Keyring } from "../../domain/routing/routes.ts"
import type { KeyReference, Policy } from "../../domain/settings/settings.ts"
import { quote } from "../../domain/text/mask.ts"
import { Secrets } from "../../services/Secrets.ts"

/** A key, or why there is none. */
type Lookup = Key | string

const hostOf = (url: string | undefined): string | undefined =>
  url && URL.parse(url.includes("://") ? url : `https://${url}`)?.host

/** A key as it will be sent: trimmed, and refused here if no header could carry it, since a client's error would repeat it. */
export const usableKey = (secret: Redacted.Redacted, source: string, found: boolean): Lookup | undefined => {
  const text = Redacted.value(secret).trim()
  if (text === "") return undefined
  if (!/^[\x21-\x7e]+$/.test(text)) return `the key in ${source} holds a space or a character that no key has`
  return { value: Redacted.make(text), source, found }
}

const givenKey = Effect.fnUntraced(function* (
  given: Redacted.Redacted | KeyReference,
  where: string,
): Effect.fn.Return<Lookup | undefined, never, Secrets> {
  if (Redacted.isRedacted(given)) return usableKey(given, where, false)
  const secret = yield* (yield* Secrets).read(given)
  const name = /^[A-Z][A-Z0-9_]{0,63}$/.test(given.id) ? given.id : undefined
  const unresolved =
    given.source === "env"
      ? `${name ?? quote(given.id)} is not set`
      : `its ${given.source} reference could not be resolved`
  return (
    (secret && usableKey(secret, given.source === "env" ? (name ?? where) : where, false)) ?? `${where}: ${unresolved}`
  )
})

/** Whether the backend's usual variable is meant for a relay's key. */
export const isForRelay = Effect.fnUntraced(function* (
  backend: Backend,
  policy: Policy,
): Effect.fn.Return<boolean, never, Secrets> {
  const id = backend.key?.relayVariable
  const relay = id === undefined ? undefined : yield* (yield* Secrets).read({ source: "env", id })
  const relayUrl = relay && Redacted.value(relay).trim()
  return !!relayUrl && ![backend.baseUrl, endpointOf(backend, policy)].some((url) => hostOf(url) === hostOf(relayUrl))
})

const foundKey = Effect.fnUntraced(function* (
  backend: Backend,
  policy: Policy,
): Effect.fn.Return<Lookup | undefined, never, Secrets> {
  const { variable, relayVariable, onlyWhenNamed } = backend.key ?? {}
  if (variable === undefined || (onlyWhenNamed && !isNamed(backend, policy))) return undefined
  const secrets = yield* Secrets
  const secret = yield* secrets.read({ source: "env", id: variable })
  if (secret === undefined) return undefined

  return (yield* isForRelay(backend, policy))
    ? `${variable} is left alone, since ${relayVariable} names another host`
    : usableKey(secret, variable, true)
})

/** A backend's keys: those that the settings give, or else the one in its usual variable. */
export const keyringOf = Effect.fnUntraced(function* (
  backend: Backend,
  policy: Policy,
): Effect.fn.Return<Keyring, never, Secrets> {
  const given = Arr.ensure(policy.backends[backend.id]?.apiKey ?? [])
  const place = policy.keyPlaces?.[backend.id] ?? `backends.${backend.id}.apiKey`
  const lookups: Array<Lookup | undefined> = []
  for (const [index, each] of given.entries()) {
    lookups.push(yield* givenKey(each, `${place}${given.length > 1 ? `[${index}]` : ""}`))
  }
  if (!lookups.some(Boolean)) lookups.push(yield* foundKey(backend, policy))
  const keys = lookups.filter((lookup) => typeof lookup === "object")
  return {
    keys: Arr.dedupeWith(keys, (a, b) => Redacted.value(a.value) === Redacted.value(b.value)),
    problems: lookups.filter((lookup) => typeof lookup === "string"),
  }
})
