// Generated from the Schemas and records by "npm run bundle". Do not edit.

export type GeneralSettings = {
  /** Fall back on vendors' keyless allowances. */
  readonly allowKeyless?: boolean | undefined
  /** Ask several backends at once and fuse their results. */
  readonly merge?: boolean | undefined
  /** Start a second request when the first is slower than usual. */
  readonly hedge?: boolean | undefined
  /** Results in one answer. */
  readonly count?: number | undefined
  /** Tokens of result text in one search's answer. */
  readonly maxTokens?: number | undefined
  /** Read this many of the first results with direct, and choose passages from their pages. */
  readonly readTop?: number | undefined
  /** The deadline of a whole search, failover included. */
  readonly timeoutSeconds?: number | undefined
  /** How long a reply is reused. 0 turns the cache off. */
  readonly cacheTtlMinutes?: number | undefined
  /** Keep to these sites. A query can only narrow them. */
  readonly includeDomains?: ReadonlyArray<string> | undefined
  /** Never return these sites. */
  readonly excludeDomains?: ReadonlyArray<string> | undefined
  /** Spending caps. There is none unless set. */
  readonly budget?: {
    /** The most to spend in a UTC day, in US dollars. */
    readonly dailyUsd?: number | undefined
    /** The most to spend in a UTC month, in US dollars. */
    readonly monthlyUsd?: number | undefined
  } | undefined
  /** What the audit file records. */
  readonly audit?: "full" | "no-queries" | "off" | undefined
}

/** The settings that every backend has. */
export type CommonSettings = {
  /** Another endpoint. Once any is set, only backends that the settings name are used. */
  readonly baseUrl?: string | undefined
  /** false: never ask this backend. */
  readonly enabled?: boolean | undefined
  /** Ask this backend without a key. Default: the general allowKeyless. */
  readonly allowKeyless?: boolean | undefined
  /** The longest that one request may take. */
  readonly timeoutSeconds?: number | undefined
  /** The most requests a second, for each key. */
  readonly ratePerSecond?: number | undefined
  /** Your price for 1,000 calls, or for 1,000 credits where the vendor counts those. */
  readonly usdPerThousand?: number | undefined
}

/** Each built-in backend's own options. */
export type VendorSettings = {
  readonly deepseek: {
    /** Ask for each page's text, not only its summary. */
    readonly needContent?: boolean | undefined
    /** An IP address whose region the results should suit. */
    readonly localization?: string | undefined
  }
  readonly exa: {
    /** Exa's kind of search. */
    readonly type?: "auto" | "lite" | "fast" | "instant" | undefined
    /** Crawl a page anew when Exa's copy is older. 0: always; -1: never; over 720 counts as 720. */
    readonly maxAgeHours?: number | undefined
  }
  readonly parallel: {
    /** With a key: fast (the default) and turbo cost $1 a thousand, the others $5. */
    readonly mode?: "fast" | "turbo" | "basic" | "advanced" | undefined
  }
  readonly tavily: {
    /** basic (the default), fast and ultra-fast cost 1 credit, advanced 2. */
    readonly searchDepth?: "basic" | "advanced" | "fast" | "ultra-fast" | undefined
    /** What kind of pages to search. */
    readonly topic?: "general" | "news" | "finance" | undefined
  }
  readonly searxng: {
    /** Categories to search, joined by commas. */
    readonly categories?: string | undefined
    /** 0 off, 1 moderate, 2 strict. */
    readonly safesearch?: number | undefined
  }
  readonly brave: {}
  readonly bocha: {}
  readonly serper: {}
  readonly perplexity: {}
  readonly firecrawl: {}
  readonly jina: {}
  readonly zhipu: {
    /** The key's site: bigmodel (the default, with ZHIPU_API_KEY) or zai (with ZAI_API_KEY). */
    readonly site?: "bigmodel" | "zai" | undefined
    /** The key is a Coding Plan's: draw on the plan, not on the account's balance. */
    readonly codingPlan?: boolean | undefined
  }
  readonly baidu: {}
  readonly doubao: {}
  readonly keenable: {}
  readonly anysearch: {}
  readonly direct: {
    /** Private hosts or addresses that it may open, on any port. */
    readonly privateHosts?: ReadonlyArray<string> | undefined
    /** Open pages through a proxy, although that hides their addresses. */
    readonly trustProxy?: boolean | undefined
  }
}

/** Those of them that a call may not change. */
export type SettingsOnly = {
  readonly deepseek: never
  readonly exa: never
  readonly parallel: never
  readonly tavily: never
  readonly searxng: never
  readonly brave: never
  readonly bocha: never
  readonly serper: never
  readonly perplexity: never
  readonly firecrawl: never
  readonly jina: never
  readonly zhipu: "site" | "codingPlan"
  readonly baidu: never
  readonly doubao: never
  readonly keenable: never
  readonly anysearch: never
  readonly direct: "privateHosts" | "trustProxy"
}

/** The library's tools, by toolkit. */
export type ToolNames = {
  readonly web: "web_search" | "web_read"
  readonly tavily: "tavily_search" | "tavily_extract" | "tavily_crawl" | "tavily_map" | "tavily_research"
}
