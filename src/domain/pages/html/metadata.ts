import { decodeHTML } from "entities/decode"
import { decodeFragment } from "../fragments.ts"
import type { Document } from "./parse.ts"
import { attribute, type Element, textOf } from "./tree.ts"

export interface Metadata {
  readonly title: string | undefined
  /** The page's dates of publication as it spells them, the most trusted first. */
  readonly dates: ReadonlyArray<string>
  /** The page's own summary. */
  readonly description: string
  /** What the page says that it is, in Open Graph's and Schema.org's words. */
  readonly types: string
  /** What relative links start from. */
  readonly base: string
  /** The ids that the page's own links lead to. */
  readonly targets: ReadonlySet<string>
}

const PUBLISHED =
  /^(?:(?:og:)?(?:article:)?(?:published_?(?:time|at|date)|release_date)|datepublished|pub(?:lish)?[-_]?(?:date|time)|citation_(?:publication_)?date|dc(?:terms)?\.(?:date(?:\.issued)?|issued|created)|date)$/

const SCHEMA_TYPE = /"@type"\s*:[\s[]*"\w+/g

const nameOf = ({ attributes }: Element): string =>
  (attributes["property"] ?? attributes["name"] ?? attributes["itemprop"] ?? "").toLowerCase()

const dateIn = (element: Element): string | undefined => {
  const { tag, attributes } = element
  if (tag === "script") return /"datePublished"\s*:\s*"([^"]{4,40})"/.exec(textOf(element))?.[1]
  if (tag === "meta") return PUBLISHED.test(nameOf(element)) ? attribute(element, "content") : undefined
  // Other times on a page are those of comments and of other articles.
  const isPublished = "pubdate" in attributes || /publish/i.test(`${nameOf(element)} ${attributes["class"]}`)
  return tag === "time" && isPublished ? attribute(element, "datetime") : undefined
}

export const readMetadata = ({ metadata, fragmentLinks }: Document, url: string): Metadata => {
  const meta = (name: string): string | undefined => {
    const element = metadata.find((each) => each.tag === "meta" && nameOf(each) === name)
    return element && attribute(element, "content")
  }
  const titleElement = metadata.find(({ tag }) => tag === "title")
  const baseElement = metadata.find(({ tag, attributes }) => tag === "base" && "href" in attributes)
  const stated = baseElement && URL.parse(attribute(baseElement, "href") ?? "", url)?.href
  const [page = ""] = url.split("#")
  const targets = new Set<string>()
  for (const href of fragmentLinks) {
    const at = href.indexOf("#")
    if (page.endsWith(href.slice(0, at))) targets.add(decodeFragment(href.slice(at + 1)))
  }
  const title = (titleElement && decodeHTML(textOf(titleElement)).trim()) || meta("og:title")
  return {
    title: title?.slice(0, 1_000).replace(/\s+/g, " ").trim() || undefined,
    dates: ["meta", "script", "time"].flatMap((tag) =>
      metadata.flatMap((each) => (each.tag === tag && dateIn(each)) || []),
    ),
    description: (meta("og:description") ?? meta("description") ?? "").slice(0, 500),
    types: [
      meta("og:type"),
      ...metadata.flatMap((each) => (each.tag === "script" && textOf(each).match(SCHEMA_TYPE)) || []),
    ].join(),
    base: stated !== undefined && /^https?:.{0,2000}$/.test(stated) ? stated : url,
    targets,
  }
}
