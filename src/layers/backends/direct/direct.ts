import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Backend } from "../../../domain/backend/backend.ts"
import { refusal } from "../../../domain/backend/wire.ts"
import { parsed, setting } from "../../../domain/settings/settings.ts"
import { parseHost } from "../../../domain/text/url.ts"
import type { DirectOptions } from "./download.ts"

const Host = parsed(parseHost, "must be one host or address, such as wiki.corp or 10.0.0.5, with no port, path or *")

const unresolved = refusal("unreachable", { reason: "connect-timeout", detail: "the DNS lookup timed out" })

/** Opens a page itself, with no vendor. Its code loads with the first page. */
export const direct: Backend<DirectOptions> = {
  id: "direct",
  label: "Direct",
  colour: "#78716c",
  direct: true,
  options: {
    privateHosts: setting(Schema.Array(Host), "Private hosts or addresses that it may open, on any port."),
    trustProxy: setting(Schema.Boolean, "Open pages through a proxy, although that hides their addresses."),
  },
  settingsOnly: ["privateHosts", "trustProxy"],
  operations: {
    read: {
      medianMs: () => 1_500,
      run: Effect.fnUntraced(function* ({ url }, call) {
        call.pages?.watcher.connecting(unresolved)
        const { readPage } = yield* Effect.promise(() => import("./read.ts"))
        return yield* readPage(url, call)
      }),
    },
  },
}
