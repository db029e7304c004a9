import * as Config from "effect/Config"
import * as ConfigProvider from "effect/ConfigProvider"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import { Secrets } from "../services/Secrets.ts"

/** Secrets from a record of variables, such as `process.env`, as it is at each call. */
export const variableSecrets = (variables: Readonly<Record<string, string | undefined>>): Secrets["Service"] => ({
  read: ({ source, id }) =>
    Effect.sync(() => {
      const value = source === "env" && Object.hasOwn(variables, id) ? variables[id] : undefined
      return value ? Redacted.make(value) : undefined
    }),
})

/** Secrets from the app's `ConfigProvider`, under their variables' names. */
export const layerSecrets: Layer.Layer<Secrets> = Layer.effect(
  Secrets,
  Effect.map(ConfigProvider.ConfigProvider, (provider) =>
    Secrets.of({
      read: ({ source, id }) =>
        source === "env"
          ? Config.Redacted(id)
              .parse(provider)
              .pipe(Effect.orElseSucceed(() => undefined))
          : Effect.undefined,
    }),
  ),
)
