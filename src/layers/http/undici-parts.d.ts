// undici's own entry point installs a process-wide dispatcher and is twice the size, so these are imported alone.
declare module "undici/lib/dispatcher/env-http-proxy-agent.js" {
  export { EnvHttpProxyAgent as default } from "undici"
}

declare module "undici/lib/api/api-request.js" {
  import type { Dispatcher } from "undici"

  export default function request(
    this: Dispatcher,
    options: Dispatcher.RequestOptions,
  ): Promise<Dispatcher.ResponseData>
}
