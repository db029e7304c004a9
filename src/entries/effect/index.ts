// Layers
export { layer, layerCore, layerHttpClient, type LayerOptions, layerSecrets, type LayerSettings } from "./layer.ts"
export type { Searchlayer } from "../../layers/app/library.ts"
export { layerAudit } from "../../layers/audit/audit.ts"
export { layerCacheMemory } from "../../layers/cache.ts"
export { layerStoreMemory } from "../../layers/store/memory.ts"
export { layerTavilyToolkit, layerWebToolkit, TavilyToolkit, WebToolkit } from "./toolkit.ts"

// Services to call
export { type PagesAnswer, Reader, type ReadOptions } from "../../services/Reader.ts"
export {
  Search,
  type SearchAnswer,
  type SearchManyAnswer,
  type SearchManyOptions,
  type SearchOptions,
} from "../../services/Search.ts"
export {
  type CrawlAnswer,
  type MapAnswer,
  type ResearchAnswer,
  type ResearchOptions,
  Tavily,
  type TavilyOptions,
  type TavilySearchAnswer,
} from "../../services/Tavily.ts"

// Services to replace
export { Audit } from "../../services/Audit.ts"
export { Cache } from "../../services/Cache.ts"
export { Secrets } from "../../services/Secrets.ts"
export { Store } from "../../services/Store.ts"

// Who is asking, and the program's inner services. The bundled declarations make every class a value, so none may be
// exported as a type alone.
export { Caller, Calls } from "../../services/Calls.ts"
export { Transport } from "../../services/Transport.ts"
export { Settings } from "../../services/Settings.ts"
export type { Outgoing, PageNetwork, Receiver } from "../../domain/backend/network.ts"
export type { Policy } from "../../domain/settings/settings.ts"
export type { ToolNames } from "../../domain/settings/types.generated.ts"

// Schemas
export { AuditLine } from "../../domain/usage/audit.ts"
export {
  Attempt,
  Hit,
  type OutlineEntry,
  type Page,
  type PassagePlace,
  type PartialFailure,
  type Receipt,
  SearchResult,
} from "../../domain/results/results.ts"
export type { CallOptions } from "../../domain/settings/call-options.ts"
export type { BackendId, SettingsInput, Use } from "../../domain/settings/input.ts"
export { KeyReference } from "../../domain/settings/settings.ts"
export {
  ResearchTask,
  TavilyCrawlInput,
  TavilyExtractInput,
  TavilyResearchInput,
  TavilySearchInput,
  TavilyUsage,
} from "../../domain/backend/tavily.ts"

// Errors
export {
  AllBackendsFailed,
  BackendError,
  BudgetExceeded,
  InvalidApiKey,
  InvalidArguments,
  InvalidRequest,
  InvalidSettings,
  MissingApiKey,
  PageUnavailable,
  QuotaExceeded,
  RateLimited,
  type SearchError,
  StoreFailure,
  TimedOut,
  Unreachable,
  UpstreamFailure,
} from "../../domain/errors.ts"

// A backend of the app's own
export type { Access, Answer, Backend, Call, Cost, Operation, Pace } from "../../domain/backend/backend.ts"
export { Hits, type InputOf, type OperationName, type OutputOf } from "../../domain/backend/operations.ts"
export type { Filter, Query } from "../../domain/query/query.ts"
export { overHttp } from "../../domain/backend/http.ts"
export { refusal, type Refusal, unreadable, type WireReply, type WireRequest } from "../../domain/backend/wire.ts"
