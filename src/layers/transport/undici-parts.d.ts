// undici's own entry point installs a process-wide dispatcher and is twice the size, so these are imported alone.
declare module "undici/lib/dispatcher/env-http-proxy-agent.js" {
  export { EnvHttpProxyAgent as default } from "undici"
}

declare module "undici/lib/dispatcher/dispatcher.js" {
  export { Dispatcher as default } from "undici"
}

declare module "undici/lib/api/*" {
  const method: unknown
  export default method
}
