import type { Backend } from "../../domain/backend/backend.ts"
import { anysearch } from "./anysearch.ts"
import { baidu } from "./baidu.ts"
import { bocha } from "./bocha.ts"
import { brave } from "./brave.ts"
import { deepseek } from "./deepseek.ts"
import { direct } from "./direct/direct.ts"
import { doubao } from "./doubao.ts"
import { exa } from "./exa.ts"
import { firecrawl } from "./firecrawl.ts"
import { jina } from "./jina.ts"
import { keenable } from "./keenable.ts"
import { parallel } from "./parallel.ts"
import { perplexity } from "./perplexity.ts"
import { searxng } from "./searxng.ts"
import { serper } from "./serper.ts"
import { tavily } from "./tavily/tavily.ts"
import { zhipu } from "./zhipu/zhipu.ts"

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
  zhipu,
  baidu,
  doubao,
  keenable,
  anysearch,
  direct,
]
