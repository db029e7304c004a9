import * as Arr from "effect/Array"
import * as Redacted from "effect/Redacted"
import type { ApiKey, KeyReference } from "./settings.ts"

/** The keys and references in a setting. A blank key, as a form or an unset `${VARIABLE}` leaves, is none. */
export const givenKeys = (apiKey: ApiKey | undefined): Array<Redacted.Redacted<string> | KeyReference> =>
  Arr.ensure(apiKey ?? []).filter((key) => !Redacted.isRedacted(key) || Redacted.value(key).trim() !== "")
