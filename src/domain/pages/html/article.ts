// Rules for a page with one clear article, where what stands around it can outweigh it.
import type { Region } from "./blocks.ts"
import { totalling } from "./features.ts"
import { bitOf } from "./hints.ts"
import type { Structure } from "./structure.ts"

const [RECOMMENDED, GALLERY] = [1 << bitOf("recommended"), 1 << bitOf("gallery")]
/** In letters of prose, in paragraphs that are laid out alike. */
const ARTICLE = 300

const isCaption = ({ element: { tag, attributes } }: Region): boolean =>
  tag === "figcaption" || /caption/i.test(attributes["class"] ?? "")

/** Drops galleries, lists of other articles and the captions of news pictures, if an article stands without them. */
export const dropInserts = (page: Structure, kept: Array<boolean>): void => {
  const { blocks, regions, places, headline, prose, metadata } = page
  const isNews = metadata.types.includes("NewsArticle")
  const inserts = new Set<Region | undefined>()
  for (const region of regions) {
    const holdsHeadline = region.start <= headline && headline < region.end
    // A report's own "recommendations" are not links.
    const isLinks = page.linked(region.start, region.end) > 0.1 * page.size(region.start, region.end)
    const isInsert = (region.hints & (isLinks ? RECOMMENDED | GALLERY : GALLERY)) !== 0 || (isNews && isCaption(region))
    if (inserts.has(region.parent) || (isInsert && !holdsHeadline)) inserts.add(region)
  }
  if (inserts.size === 0) return
  const left = blocks.map(({ region }, index) => kept[index] === true && !inserts.has(region))
  const alike = totalling(page, "template", (index) => (left[index] ? prose(index, index + 1) : 0))
  if (places.some((place) => alike(place) > ARTICLE)) left.forEach((each, index) => (kept[index] = each))
}

/** Every site in mainland China must show this number in its footer. */
const LICENCE = /(?:ICP[备证]|公网安备) ?\d{6}/

/** Drops the site's menus above an article's headline, and its footer. */
export const dropFrame = ({ blocks, headline, prose, size }: Structure, kept: Array<boolean>): void => {
  if (prose(headline, headline + 8) < ARTICLE) return
  blocks.forEach(({ linked, text }, index) => {
    const isFooter = size(index, blocks.length) < 500 && LICENCE.test(text)
    if (isFooter || (index < headline && linked > 0.7)) kept[index] = false
  })
}

/** An article's title comes with its text, which need not open by saying it again. */
export const dropRepeatedTitle = ({ blocks, headline, metadata }: Structure, kept: Array<boolean>): void => {
  const text = blocks[headline]?.text
  const isRepeated = text !== undefined && metadata.title?.includes(text) === true
  if (isRepeated && /article|BlogPosting/i.test(metadata.types) && kept.includes(true, headline + 1))
    kept[headline] = false
}
