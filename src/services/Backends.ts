import * as Context from "effect/Context"
import type { Backend } from "../domain/backend/backend.ts"

/** Every backend that the settings may name, in the order in which the user's own are asked. */
export class Backends extends Context.Service<Backends, ReadonlyArray<Backend>>()("searchlayer/Backends") {}
