// The one fake upstream, shared by the tests, the demo and the benchmark.
export * from "./upstream/behaviours.ts"
export { startUpstream, type Upstream, type UpstreamOptions } from "./upstream/server.ts"
export type { Behaviour, Operation, Recorded, Reply, Row, Vendor } from "./upstream/types.ts"
export { readSample } from "./upstream/wire.ts"
