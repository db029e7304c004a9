import { deepseek } from "./deepseek.ts"
import { exa, exaRest } from "./exa.ts"
import { bocha, brave, firecrawl, jina, perplexity, searxng, serper } from "./others.ts"
import { parallel } from "./parallel.ts"
import { tavily } from "./tavily.ts"
import type { Dialect, Vendor } from "./types.ts"

export const dialects: Readonly<Record<Vendor, Dialect>> = {
  deepseek,
  exa,
  parallel,
  tavily,
  searxng,
  brave,
  bocha,
  serper,
  perplexity,
  firecrawl,
  jina,
  "exa-rest": exaRest,
}

export const isVendor = (name: string): name is Vendor => Object.hasOwn(dialects, name)
