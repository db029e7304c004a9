import * as Effect from "effect/Effect"
import {
  TavilyCrawlInput,
  TavilyExtractInput,
  TavilyMapInput,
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
import type { Tool } from "../../services/Tools.ts"
import { renderPages } from "./web.ts"

const facts = { vendor: "tavily", readOnly: false, offeredBy: ["mcp", "library", "cli", "dsh", "openclaw"] } as const
// OpenClaw's official Tavily plugin owns the names of these two.
const offeredBy = facts.offeredBy.filter((entry) => entry !== "openclaw")

export const tavilySearch: Tool<TavilySearchInput, TavilySearchAnswer, Tavily> = {
  ...facts,
  offeredBy,
  name: "tavily_search",
  description: "Search the web with Tavily, with its topics, depths and optional generated answer.",
  parameters: parameters(TavilySearchInput),
  handler: Effect.map(Tavily, (tavily) => tavily.search),
  render: ({ answer, results, truncated }) =>
    document(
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

export const tavilyExtract: Tool<TavilyExtractInput, PagesAnswer, Tavily> = {
  ...facts,
  offeredBy,
  name: "tavily_extract",
  description: "Get the text of up to 20 public pages through Tavily.",
  parameters: parameters(TavilyExtractInput),
  handler: Effect.map(Tavily, (tavily) => tavily.extract),
  render: renderPages,
}

export const tavilyCrawl: Tool<TavilyCrawlInput, CrawlAnswer, Tavily> = {
  ...facts,
  name: "tavily_crawl",
  description:
    "Crawl a site from a URL through Tavily, and get its pages' text. Other sites are left out by default. Costs about 3 credits for 10 pages.",
  parameters: parameters(TavilyCrawlInput),
  handler: Effect.map(Tavily, (tavily) => tavily.crawl),
  render: ({ pages, omitted, failed }) => {
    const cut = pages.filter(({ truncated }) => truncated).length
    const leftOut = [omitted > 0 && `${omitted} more pages`, cut > 0 && `part of the text of ${cut} pages`]
      .filter(Boolean)
      .join(" and ")
    return document(
      [
        ...pages.flatMap((page, index) => pageLines({ ...page, passages: [] }, index)),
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

export const tavilyMap: Tool<TavilyCrawlInput, MapAnswer, Tavily> = {
  ...facts,
  name: "tavily_map",
  description:
    "List the URLs of a site through Tavily. Other sites are left out by default. Costs about 1 credit for 10 pages.",
  parameters: parameters(TavilyMapInput),
  handler: Effect.map(Tavily, (tavily) => tavily.map),
  render: ({ urls, omitted }) =>
    document(
      [
        ...(urls.length === 0 ? ["The map found no URLs."] : quoted(urls.join("\n"))),
        ...(omitted > 0 ? [`Left out: ${omitted} more URLs. Repeat the call with a higher max_tokens.`] : []),
      ],
      urls.length > 0,
    ),
}

export const tavilyResearch: Tool<TavilyResearchInput, ResearchAnswer, Tavily> = {
  ...facts,
  name: "tavily_research",
  description:
    "Have Tavily research a question and write a cited report. Takes minutes and costs up to 250 credits. " +
    "If it is still running you get a request_id: call again with that, never with the same input.",
  parameters: parameters(TavilyResearchInput),
  handler: Effect.map(Tavily, (tavily) => tavily.research),
  render: ({ status, requestId, report = "", sources }) =>
    status === "completed"
      ? document(
          [
            `Research ${requestId === undefined ? "" : `${requestId} `}is complete.`,
            ...quoted(report),
            ...(sources.length > 0 ? ["Sources:"] : []),
            ...sources.flatMap((source, index) => hitLines({ ...source, url: source.url || "(no usable URL)" }, index)),
          ],
          true,
        )
      : document(
          [`The research is still running. Do not start it again: call later with request_id "${requestId}".`],
          false,
        ),
}
