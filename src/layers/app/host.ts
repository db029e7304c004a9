// All that a host's entry may know of the layers.
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { flow, identity } from "effect/Function"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import type * as Result from "effect/Result"
import type * as Schema from "effect/Schema"
import type { InvalidSettings } from "../../domain/errors.ts"
import {
  type KeyReference,
  type Overrides,
  type Policy,
  settingsDecoder,
  settingsSchema,
} from "../../domain/settings/settings.ts"
import { Secrets } from "../../services/Secrets.ts"
import { Settings } from "../../services/Settings.ts"
import { builtInBackends } from "../backends/all.ts"
import { forLatest } from "../settings.ts"
import type { BuiltInTool } from "../tools/all.ts"
import { withConsent } from "../tools/consent.ts"
import { layerFetch } from "../transport/http-client.ts"
import { layerProgram, type Program } from "./program.ts"

export { deepseekOptions } from "../backends/deepseek.ts"
export { type BuiltInTool, toolsOf } from "../tools/all.ts"
export type { Program } from "./program.ts"

/** What a host gives the program. `Scope` is whatever it knows of one call that bears on that call's settings. */
export interface HostParts<Scope> {
  readonly stateFolder: string
  /** Its search providers are among them. */
  readonly tools: ReadonlyArray<BuiltInTool>
  /** Read for each call. */
  readonly settings: (scope: Scope | undefined) => Effect.Effect<Policy, InvalidSettings>
  /** The value behind a reference. */
  readonly secret: (reference: KeyReference, scope: Scope | undefined) => Promise<string | undefined>
}

export interface HostApp<Scope> {
  /** The cache and the backends' health are shared by every scope. */
  readonly layer: Layer.Layer<Program>
  readonly inScope: <A, E, R>(scope: Scope, effect: Effect.Effect<A, E, R>) => Effect.Effect<A, E, R>
}

/** The program inside a host. It sends through the process's own `fetch`, which carries the host's proxy. */
export const hostApp = <Scope = never>({ stateFolder, tools, settings, secret }: HostParts<Scope>): HostApp<Scope> => {
  const CurrentScope = Context.Reference<Scope | undefined>("searchlayer/HostScope", { defaultValue: () => undefined })
  const current = Effect.map(Effect.flatMap(CurrentScope, settings), (policy) => ({ ...policy, inHost: true }))
  const read = (reference: KeyReference): Effect.Effect<Redacted.Redacted | undefined> =>
    Effect.flatMap(CurrentScope, (scope) => Effect.promise(() => secret(reference, scope))).pipe(
      Effect.map((value) => (typeof value === "string" && value !== "" ? Redacted.make(value) : undefined)),
    )
  return {
    layer: layerProgram({
      settings: Layer.succeed(Settings, { current }),
      secrets: Layer.succeed(Secrets, { read }),
      transport: layerFetch,
      stateFolder,
      tools: tools.map(withConsent),
    }),
    inScope: (scope, effect) => Effect.provideService(effect, CurrentScope, scope),
  }
}

/** Decodes our settings, with the fields that a host keeps `beside` them, after it has tidied what its form leaves. */
export const hostSettingsDecoder = <const Beside extends Schema.Struct.Fields>(
  beside: Beside,
  tidy: (raw: unknown) => unknown = identity,
): ((raw: unknown) => Result.Result<Overrides & Schema.Struct<Beside>["Type"], InvalidSettings>) =>
  forLatest(flow(tidy, settingsDecoder(settingsSchema(builtInBackends, beside))))
