// `fetch` does not say when a request is written, but Node's reports it on diagnostics channels.
import { subscribe, unsubscribe } from "node:diagnostics_channel"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

interface Watch {
  readonly url: string
  readonly onChange: (isSent: boolean) => void
}

interface Message {
  readonly request?: { readonly origin?: unknown; readonly path?: unknown }
}

const watches = new Set<Watch>()
/** Those whose request has not been seen yet, oldest first. Requests for one URL appear in the order of their calls. */
const unmatched = new Set<Watch>()
const unsent = new WeakMap<object, Watch>()

const onCreated = (message: unknown): void => {
  const { request } = message as Message
  if (request === undefined) return
  const url = URL.parse(String(request.path), String(request.origin))?.href
  for (const watch of unmatched) {
    if (watch.url !== url) continue
    unmatched.delete(watch)
    unsent.set(request, watch)
    return watch.onChange(false)
  }
}

const onWritten = (message: unknown): void => {
  const { request = {} } = message as Message
  const watch = unsent.get(request)
  if (unsent.delete(request) && watch && watches.has(watch)) watch.onChange(true)
}

// Over HTTP/2, older versions report only the end of the body.
const LISTENERS = [
  ["undici:request:create", onCreated],
  ["undici:client:sendHeaders", onWritten],
  ["undici:request:bodySent", onWritten],
] as const

/**
 * Reports when the next request for `url` starts to wait for a connection, and when it is written. A client that is not
 * Node's `fetch` reports neither. The channels are shared by the process, so we listen only while a request is under way.
 */
export const watchFetch = (url: URL, onChange: Watch["onChange"]): Effect.Effect<unknown, never, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.sync(() => {
      const watch = { url: url.href, onChange }
      if (watches.size === 0) for (const [name, listener] of LISTENERS) subscribe(name, listener)
      watches.add(watch)
      unmatched.add(watch)
      return watch
    }),
    (watch) =>
      Effect.sync(() => {
        watches.delete(watch)
        unmatched.delete(watch)
        if (watches.size === 0) for (const [name, listener] of LISTENERS) unsubscribe(name, listener)
      }),
  )
