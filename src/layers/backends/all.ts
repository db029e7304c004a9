import type { Backend } from "../../domain/backend/backend.ts"
import { bocha } from "./bocha.ts"
import { brave } from "./brave.ts"
import { deepseek } from "./deepseek.ts"
import { direct } from "./direct/direct.ts"
import { exa } from "./exa.ts"
import { firecrawl } from "./firecrawl.ts"
import { jina } from "./jina.ts"
import { parallel } from "./parallel.ts"
import { perplexity } from "./perplexity.ts"
import { searxng } from "./searxng.ts"
import { serper } from "./serper.ts"
import { tavily } from "./tavily/tavily.ts"

/** The built-in backends, in the order in which the user's own are asked. DeepSeek is the fastest and the cheapest. */
export const builtInBackends: ReadonlyArray<Backend> = [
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
  direct,
]
