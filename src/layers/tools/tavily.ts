import {
  TavilyCrawlInput,
  TavilyExtractInput,
  TavilyResearchInput,
  TavilySearchInput,
} from "../../domain/backend/tavily.ts"
import type { PagesAnswer } from "../../services/Reader.ts"
import {
  type CrawlAnswer,
  type MapAnswer,
  type ResearchAnswer,
  Tavily,
  type TavilySearchAnswer,
} from "../../services/Tavily.ts"
import { parameters } from "../../domain/input/parameters.ts"
import { document, failureLines, hitLines, pageLines, quoted } from "./render.ts"
import type { Tool } from "./tools.ts"
import { renderPages } from "./web.ts"

export const tavilySearch: Tool<TavilySearchInput, TavilySearchAnswer> = {
  name: "tavily_search",
  description: "Search the web with Tavily, with its topics, depths and optional generated answer.",
  parameters: parameters(TavilySearchInput),
  run: (args, options) => Tavily.use((tavily) => tavily.search(args, options)),
  render: ({ answer, results, truncated, notes }) =>
    document(
      notes,
      [
        ...(answer ? ["Answer:", ...quoted(answer)] : []),
        ...results.flatMap((hit, index) =>
          hitLines(hit, index, hit.score === undefined ? undefined : `score ${hit.score.toFixed(2)}`),
        ),
        ...(results.length === 0 ? ["No results. Try other words or fewer filters."] : []),
        ...(truncated ? ["Text was cut to its best passages. For more, raise max_tokens or read the page."] : []),
      ],
      results.length > 0 || answer !== undefined,
    ),
}

export const tavilyExtract: Tool<TavilyExtractInput, PagesAnswer> = {
  name: "tavily_extract",
  description: "Get the text of up to 20 public pages through Tavily.",
  parameters: parameters(TavilyExtractInput),
  run: (args, options) => Tavily.use((tavily) => tavily.extract(args, options)),
  render: renderPages,
}

export const tavilyCrawl: Tool<TavilyCrawlInput, CrawlAnswer> = {
  name: "tavily_crawl",
  description: "Crawl a site from a URL through Tavily, and get its pages' text. Costs about 3 credits for 10 pages.",
  parameters: parameters(TavilyCrawlInput),
  run: (args, options) => Tavily.use((tavily) => tavily.crawl(args, options)),
  render: ({ pages, omitted, failed, notes }) => {
    const cut = pages.filter(({ truncated }) => truncated).length
    const leftOut = [omitted > 0 && `${omitted} more pages`, cut > 0 && `part of the text of ${cut} pages`]
      .filter(Boolean)
      .join(" and ")
    return document(
      notes,
      [
        ...pages.flatMap((page, index) => pageLines({ ...page, truncated: true }, index, () => [])),
        ...(pages.length + omitted === 0 ? ["The crawl found no pages."] : []),
        ...(leftOut
          ? [`Left out: ${leftOut}. Repeat the call with a higher max_tokens, or read a page by its URL.`]
          : []),
        ...failureLines(failed),
      ],
      pages.length > 0,
    )
  },
}

export const tavilyMap: Tool<TavilyCrawlInput, MapAnswer> = {
  name: "tavily_map",
  description: "List the URLs of a site through Tavily. Costs about 1 credit for 10 pages.",
  parameters: parameters(TavilyCrawlInput),
  run: (args, options) => Tavily.use((tavily) => tavily.map(args, options)),
  render: ({ urls, omitted, notes }) =>
    document(
      notes,
      [
        ...(urls.length === 0 ? ["The map found no URLs."] : quoted(urls.join("\n"))),
        ...(omitted > 0 ? [`Left out: ${omitted} more URLs. Repeat the call with a higher max_tokens.`] : []),
      ],
      urls.length > 0,
    ),
}

export const tavilyResearch: Tool<TavilyResearchInput, ResearchAnswer> = {
  name: "tavily_research",
  description:
    "Have Tavily research a question and write a cited report. Takes minutes and costs up to 250 credits. " +
    "If it is still running you get a request_id: call again with that, never with the same input.",
  parameters: parameters(TavilyResearchInput),
  run: (args, options) => Tavily.use((tavily) => tavily.research(args, options)),
  render: ({ status, requestId, report = "", sources, notes }) =>
    status === "completed"
      ? document(
          notes,
          [
            `Research ${requestId === undefined ? "" : `${requestId} `}is complete.`,
            ...quoted(report),
            ...(sources.length > 0 ? ["Sources:"] : []),
            ...sources.flatMap((source, index) => hitLines({ ...source, url: source.url || "(no usable URL)" }, index)),
          ],
          true,
        )
      : document(
          notes,
          [`The research is still running. Do not start it again: call later with request_id "${requestId}".`],
          false,
        ),
}

export const tavilyTools: ReadonlyArray<Tool> = [tavilySearch, tavilyExtract, tavilyCrawl, tavilyMap, tavilyResearch]
