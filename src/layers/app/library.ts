import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import type { Backend } from "../../domain/backend/backend.ts"
import { InvalidSettings } from "../../domain/errors.ts"
import type { Policy } from "../../domain/settings/settings.ts"
import { quote } from "../../domain/text/mask.ts"
import type { Calls } from "../../services/Calls.ts"
import type { Reader } from "../../services/Reader.ts"
import type { Search } from "../../services/Search.ts"
import { Settings } from "../../services/Settings.ts"
import type { Tavily } from "../../services/Tavily.ts"
import { builtInBackends } from "../backends/all.ts"
import { policyDecoder } from "../settings.ts"

/** What `layer` provides: `Search`, `Reader` and `Tavily`, and `Calls`, by which a toolkit's calls reach the audit. */
export type Searchlayer = Search | Reader | Tavily | Calls

/** An app's settings, and the backends that they may name. */
export interface Setup {
  readonly settings: Layer.Layer<Settings>
  readonly backends: ReadonlyArray<Backend>
  readonly policy: Policy
}

const refuse = (problem: string): Result.Result<never, InvalidSettings> => Result.fail(new InvalidSettings({ problem }))

/** An app's settings never change, so wrong ones stop it at its start rather than at its first search. */
export const checkSetup = (raw: unknown, own: ReadonlyArray<Backend> = []): Result.Result<Setup, InvalidSettings> => {
  const ids = own.map(({ id }) => id)
  const odd = ids.find((id, index) => !/^[a-z][a-z0-9_-]*$/.test(id) || ids.indexOf(id) < index)
  if (odd !== undefined)
    return refuse(
      `the backend id ${quote(odd)} must be unique, and a lower-case letter followed by letters, digits, - or _.`,
    )

  const backends = [...builtInBackends.filter(({ id }) => !ids.includes(id)), ...own]
  return Result.flatMap(policyDecoder(backends)(raw), (policy) =>
    policy.use === undefined
      ? refuse('use is missing: name the backends to ask, such as ["exa"].')
      : Result.succeed({ settings: Layer.succeed(Settings, { current: Effect.succeed(policy) }), backends, policy }),
  )
}
