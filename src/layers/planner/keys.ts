import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import type { Backend } from "../../domain/backend/backend.ts"
import { endpointOf, isNamed, variantOf } from "../../domain/routing/choice.ts"
import { givenKeys, type Key, keyPlaceOf, type Keyring, usableKey } from "../../domain/settings/keys.ts"
import { pointsElsewhere } from "../../domain/settings/relay.ts"
import type { KeyReference, Policy } from "../../domain/settings/settings.ts"
import { quote } from "../../domain/text/mask.ts"
import type { Planner } from "../../services/Planner.ts"
import { Secrets } from "../../services/Secrets.ts"

/** Each lookup is a key, or why there is none. */
const keyringOf = (lookups: ReadonlyArray<Key | string | undefined>): Keyring => ({
  keys: Arr.dedupeWith(
    lookups.filter((lookup) => typeof lookup === "object"),
    (a, b) => Redacted.value(a.value) === Redacted.value(b.value),
  ),
  problems: lookups.filter((lookup) => typeof lookup === "string"),
})

const noKeys: Keyring = { keys: [], problems: [] }

export const makeKeyring: Effect.Effect<Planner["Service"]["keyring"], never, Secrets> = Effect.map(
  Secrets,
  (secrets) => {
    const givenKey = Effect.fnUntraced(function* (given: Redacted.Redacted | KeyReference, where: string) {
      if (Redacted.isRedacted(given)) return usableKey(given, where)
      const secret = yield* secrets.read(given)
      if (given.source !== "env")
        return (secret && usableKey(secret, where)) ?? `${where}: its ${given.source} reference could not be resolved`
      const name = /^[A-Z][A-Z0-9_]{0,63}$/.test(given.id) ? given.id : undefined
      return (secret && usableKey(secret, name ?? where)) ?? `${where}: ${name ?? quote(given.id)} is not set`
    })

    /** The variable by which the vendor's own clients are pointed at another host than the one that we would ask. */
    const pointingElsewhere = Effect.fnUntraced(function* (backend: Backend, policy: Policy) {
      const endpoint = endpointOf(backend, policy)
      const hosts = [endpoint, ...((endpoint === backend.baseUrl && backend.key?.otherHosts) || [])]
      for (const id of backend.key?.endpointVariables ?? []) {
        const secret = yield* secrets.read({ source: "env", id })
        if (hosts.every((host) => pointsElsewhere(secret && Redacted.value(secret), host))) return id
      }
      return undefined
    })

    const foundKey = Effect.fnUntraced(function* (backend: Backend, policy: Policy): Effect.fn.Return<Keyring> {
      const { variable, otherVariables = [], onlyWhenNamed } = backend.key ?? {}
      if (variable === undefined || (onlyWhenNamed && !isNamed(backend, policy))) return noKeys
      const leftAloneFor = yield* pointingElsewhere(backend, policy)
      for (const id of [variable, ...otherVariables]) {
        const secret = yield* secrets.read({ source: "env", id })
        const found = secret && usableKey(secret, id)
        if (found === undefined) continue
        if (leftAloneFor === undefined) return keyringOf([found])
        return {
          ...keyringOf([`${id} is left alone, as ${leftAloneFor} names another host`]),
          cure: `To ask that host, set backends.${backend.id}.baseUrl. To ask the vendor, give a key of its own as ${keyPlaceOf(backend, policy)}.`,
          leftAloneFor,
        }
      }
      return { ...noKeys, leftAloneFor }
    })

    return (backend, policy) => {
      const given = givenKeys(policy.backends[backend.id]?.apiKey)
      if (given.length === 0) return foundKey(variantOf(backend, policy), policy)
      const place = keyPlaceOf(backend, policy)
      return Effect.map(
        Effect.forEach(given, (each, index) => givenKey(each, given.length > 1 ? `${place}[${index}]` : place)),
        // The usual variable is not read while the settings give a key.
        (lookups) => ({ ...keyringOf(lookups), cure: `Correct ${place}, or what it refers to.` }),
      )
    }
  },
)
