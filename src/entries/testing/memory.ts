import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { AuditLine } from "../../domain/usage/audit.ts"
import { cacheIn } from "../../layers/cache.ts"
import { variableSecrets } from "../../layers/secrets.ts"
import { memoryStore } from "../../layers/store/memory.ts"
import { Audit } from "../../services/Audit.ts"
import { Cache } from "../../services/Cache.ts"
import { Secrets } from "../../services/Secrets.ts"

/** Keys by their variables' names. The record is read at each call, so a test can change a key. */
export const memorySecrets = (variables: Readonly<Record<string, string | undefined>>): Layer.Layer<Secrets> =>
  Layer.succeed(Secrets, variableSecrets(variables))

/** An empty cache whose entries expire by the `Clock`. Programs that are given the same one share its entries. */
export const memoryCache = (): Layer.Layer<Cache> => Layer.succeed(Cache, cacheIn(memoryStore().cache))

/** An audit layer, with the lines that it has taken. */
export type MemoryAudit = Layer.Layer<Audit> & { readonly lines: ReadonlyArray<AuditLine> }

/** An audit that keeps its lines in `lines`. */
export const memoryAudit = (): MemoryAudit => {
  const lines: Array<AuditLine> = []
  return Object.assign(Layer.succeed(Audit, { write: (line) => Effect.sync(() => void lines.push(line)) }), { lines })
}
