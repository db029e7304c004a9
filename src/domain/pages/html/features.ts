// What the model knows of a block. Any change here needs the model fitted again: node scripts/fit-extractor.ts
import type { Region } from "./blocks.ts"
import { bitOf, HINT_COUNT } from "./hints.ts"
import { summing } from "./measures.ts"
import type { Place, Structure } from "./structure.ts"
import { topicOf } from "./topic.ts"

/** Writes the numbers that describe one block into `row`, from `at` on, and says where they end. */
export type Describe = (index: number, row: Float32Array, at: number) => number

// Counts are capped, so that the model treats a very long page like any other long page.

/** No row is longer. */
export const ROW_LENGTH = 180

const TAGS = new Map(
  ["p", "pre", "blockquote", "dd", "dt", "table", "td", "li", "div", "h1", "h2", "h3", "h4", "h5", "h6"].map(
    (tag, rank) => [tag, rank],
  ),
)
const BOILERPLATE =
  /©|copyright|rights reserved|cookie|privacy|subscri|newsletter|sign (?:up|in)|log ?in|share|follow us|read more|related|advertis|click here|comments?\b|posted|datenschutz|teilen|kommentar|版权|转载|责任编辑|责编|声明|扫码|二维码|分享|登录|注册|相关(?:阅读|文章|新闻|推荐)|推荐阅读|[上下]一[篇页]|举报|评论|回复|发表于|来源|ICP|版權|轉載|責任編輯|登入|註冊|延伸閱讀|相關(?:文章|新聞)|原标题|打印本页|关闭窗口|关注我们|下载(?:APP|客户端)|只看该作者|本帖最后由|使用道具|関連記事|무단/i

const PAGE_HINTS = [bitOf("comments"), bitOf("thread"), bitOf("body"), bitOf("item"), bitOf("blogComments")]

const PAGE_TYPES = [
  /^article|Article|BlogPosting/,
  /NewsArticle/,
  /Discussion|QAPage/,
  /product/i,
  /CollectionPage|ItemList/,
]
const DATE = /\d:\d\d|20\d\d[-/.年]\d|\d[,./] ?20\d\d|\w 20\d\d$| ago\b|[天时钟]前/

const ratio = (part: number, whole: number): number => (whole > 0 ? part / whole : 0)

export const placeOf = ({ places }: Structure, region: Region): Place => places[region.index] as Place

/** The smallest region that holds a block and others. */
const widerOf = (page: Structure, index: number): Region | undefined => {
  const region = page.blocks[index]?.region
  return region && (region.end - region.start > 1 ? region : placeOf(page, region).wider)
}

const LIKENESSES = ["template", "style"] as const

/** Makes a function that adds up a value over all the blocks that are like one. */
export const totalling = (
  page: Structure,
  likeness: "template" | "style",
  value: (index: number) => number,
): ((place: Place) => number) => {
  const sums = new Float64Array(page.places.length)
  page.blocks.forEach(({ region }, index) => {
    const group = placeOf(page, region)[likeness]
    sums[group] = (sums[group] ?? 0) + value(index)
  })
  return (place) => sums[place[likeness]] ?? 0
}

/** The region where a value is densest: a block counts fully for the region around it, and less for the next two. */
const densest = (page: Structure, value: (index: number) => number): { best: Region; scores: Float64Array } => {
  const scores = new Float64Array(page.regions.length)
  let best = page.regions[0] as Region
  page.blocks.forEach(({ region }, index) => {
    let around = region.end - region.start > 1 ? region : placeOf(page, region).wider
    for (let level = 1; level <= 3; level++, around = placeOf(page, around).wider) {
      const score = (scores[around.index] ?? 0) + value(index) / (level * level)
      scores[around.index] = score
      if (score > (scores[best.index] ?? 0)) best = around
    }
  })
  return { best, scores }
}

/** Describes a block by its text, its markup, its neighbours and the regions around it. */
export const describeBlocks = (page: Structure): Describe => {
  const { blocks, measures, size, prose, linked, headline } = page
  const count = blocks.length
  const [allSize, allProse] = [size(0, count), prose(0, count)]
  const isOnTopic = topicOf(blocks[headline]?.text ?? page.metadata.title ?? "")
  const topical = summing(
    measures.map((each, index) => each.prose && each.prose * +isOnTopic(blocks[index]?.text ?? "")),
  )
  // The summary of another article follows a link as long as a headline, and has no paragraph beside it.
  const titleLinks = summing(blocks.map((block, index) => +(block.linked > 0.7 && size(index, index + 1) > 25)))
  const isParagraphBeside = (index: number, other: number): boolean =>
    prose(other, other + 1) > 0 && widerOf(page, index) === widerOf(page, other)
  const groups = LIKENESSES.map((likeness) => ({
    topical: totalling(page, likeness, (index) => topical(index, index + 1)),
    teased: totalling(page, likeness, (index) => +(titleLinks(index - 2, index + 1) > 0)),
    running: totalling(page, likeness, (index) => +isParagraphBeside(index, index + 1)),
    count: totalling(page, likeness, () => 1),
    size: totalling(page, likeness, (index) => size(index, index + 1)),
    prose: totalling(page, likeness, (index) => prose(index, index + 1)),
    linked: totalling(page, likeness, (index) => linked(index, index + 1)),
  }))
  const { best, scores } = densest(page, (index) => prose(index, index + 1))
  // Replies are the content of a forum, and are not that of an article.
  const pageHints = PAGE_HINTS.map((bit) =>
    ratio(
      blocks.reduce(
        (sum, { region }, index) => sum + ((placeOf(page, region).hints[bit] ?? 2) < 2 ? prose(index, index + 1) : 0),
        0,
      ),
      allProse,
    ),
  )
  const pageTypes = PAGE_TYPES.map((type) => +type.test(page.metadata.types))
  const isBoilerplate = blocks.map(({ text }, index) => +(size(index, index + 1) < 400 && BOILERPLATE.test(text)))
  const boilerplate = summing(isBoilerplate)
  const dated = summing(blocks.map(({ text }, index) => +(size(index, index + 1) < 170 && DATE.test(text))))
  const copies = new Map<string, number>()
  const copyNumbers = blocks.map(({ text }) => copies.set(text, (copies.get(text) ?? 0) + 1).get(text))
  const summary = page.metadata.description.slice(0, 30)
  const summarised = summary.length < 15 ? -1 : blocks.findIndex(({ text }) => text.includes(summary))

  return (index, row, start) => {
    const block = blocks[index]
    const own = measures[index]
    if (block === undefined || own === undefined) return start
    const { region, text } = block
    const place = placeOf(page, region)
    let at = start
    row[at++] = own.size
    row[at++] = ratio(own.prose, allProse)
    row[at++] = ratio(own.punctuation, own.size)
    row[at++] = ratio(own.digits, own.size)
    row[at++] = +own.endsSentence
    row[at++] = block.linked
    row[at++] = block.linkedWithin
    row[at++] = block.links
    row[at++] = block.bold
    row[at++] = TAGS.get(region.element.tag) ?? 8
    row[at++] = copies.get(text) ?? 1
    row[at++] = copyNumbers[index] ?? 1
    row[at++] = isBoilerplate[index] ?? 0
    row[at++] = dated(index, index + 1)
    row[at++] = dated(index - 3, index)
    row[at++] = +/(?:…|\.\.\.)\]?$/.test(text.slice(-4))
    row[at++] = place.depth - placeOf(page, best).depth

    row[at++] = Math.min(allProse, 5_000)
    row[at++] = ratio(allProse, allSize)
    for (const share of pageHints) row[at++] = share
    row[at++] = Math.min(allProse * (1 - (pageHints[0] ?? 0)), 3_000)
    for (const type of pageTypes) row[at++] = type
    row[at++] = ratio(prose(best.start, best.end), allProse)
    row[at++] = ratio(size(0, index), allSize)
    row[at++] = ratio(prose(0, index), allProse)
    row[at++] = ratio(prose(index + 1, count), allProse)
    row[at++] = index < best.start ? -1 : +(index >= best.end)
    row[at++] = headline < 0 ? -1_000 : Math.min(index - headline, 15)
    row[at++] = headline < 0 ? -1 : ratio(linked(headline, index), size(headline, index))
    row[at++] = ratio(size(place.withHeadline.start, place.withHeadline.end), allSize)
    row[at++] = place.depth - placeOf(page, place.withHeadline).depth
    row[at++] = summarised < 0 ? -1_000 : Math.min(index - summarised, 10)

    const heading = page.headings[index] ?? -1
    row[at++] = blocks[heading]?.linked ?? 0
    row[at++] = isBoilerplate[heading] ?? 0
    row[at++] = +(heading === headline)

    for (let step = -1; step <= 1; step += 2) {
      row[at++] = measures[index + step]?.size ?? 0
      row[at++] = blocks[index + step]?.linked ?? 1
      const from = step < 0 ? index - 5 : index + 1
      row[at++] = prose(from, from + 5)
      row[at++] = ratio(linked(from, from + 5), size(from, from + 5))
    }

    for (const alike of groups) {
      row[at++] = Math.min(alike.count(place), 30)
      row[at++] = ratio(alike.size(place), alike.count(place))
      row[at++] = ratio(alike.size(place), allSize)
      row[at++] = ratio(alike.prose(place), allProse)
      row[at++] = ratio(alike.linked(place), alike.size(place))
      row[at++] = ratio(alike.topical(place), alike.prose(place)) - ratio(topical(0, count), allProse)
      row[at++] = ratio(alike.teased(place), alike.count(place))
      row[at++] = ratio(alike.running(place), alike.count(place))
    }

    let around = region.end - region.start > 1 ? region : place.wider
    for (let level = 0; level < 3; level++, around = placeOf(page, around).wider) {
      const { start: from, end } = around
      row[at++] = Math.min(end - from, 30)
      row[at++] = ratio(size(from, end), allSize)
      row[at++] = ratio(prose(from, end), allProse)
      row[at++] = ratio(prose(from, end), size(from, end))
      row[at++] = ratio(linked(from, end), size(from, end))
      row[at++] = ratio(boilerplate(from, end), end - from)
      row[at++] = ratio(dated(from, end), end - from)
      row[at++] = ratio(topical(from, end), topical(0, count))
      row[at++] = ratio(scores[around.index] ?? 0, scores[best.index] ?? 0)
    }

    for (let bit = 0; bit < HINT_COUNT; bit++) row[at++] = (block.hints >> bit) & 1 ? 0 : (place.hints[bit] ?? 2)
    return at
  }
}

/** Describes a block by what a first pass thought of it and of the blocks near it. */
export const describeOpinions = (page: Structure, chances: Float32Array): Describe => {
  const { blocks, size } = page
  const keptSizes = page.measures.map((each, index) => each.size * (chances[index] ?? 0))
  const kept = summing(keptSizes)
  const chance = summing(chances)
  const allKept = kept(0, blocks.length)
  const groups = LIKENESSES.map((likeness) => ({
    kept: totalling(page, likeness, (index) => keptSizes[index] ?? 0),
    size: totalling(page, likeness, (index) => size(index, index + 1)),
  }))
  const { best } = densest(page, (index) => keptSizes[index] ?? 0)
  // The longest run of rejected blocks between each block and the densest region.
  const gaps = new Float32Array(blocks.length)
  for (const step of [-1, 1]) {
    for (let index = step < 0 ? best.start - 1 : best.end, run = 0; blocks[index] !== undefined; index += step) {
      gaps[index] = Math.max(run, gaps[index - step] ?? 0)
      run = (chances[index] ?? 0) < 0.3 ? run + 1 : 0
    }
  }
  // An article starts soon after its headline, even where a stream of others outweighs it.
  const lead = blocks.findIndex(
    (_, index) =>
      index > page.headline &&
      (chances[index] ?? 0) > 0.5 &&
      kept(index, index + 4) > 300 &&
      page.prose(index, index + 1) > 50,
  )
  const leadRegion = widerOf(page, lead) ?? best
  const leadStyle = placeOf(page, blocks[lead]?.region ?? best).style
  const clutter = summing(chances.map((each) => +(each < 0.3)))

  return (index, row, start) => {
    const region = blocks[index]?.region
    if (region === undefined) return start
    const place = placeOf(page, region)
    const heading = page.headings[index] ?? -1
    let at = start
    for (let step = -2; step <= 2; step++) row[at++] = chances[index + step] ?? 0
    row[at++] = chance(index - 6, index)
    row[at++] = chance(index + 1, index + 7)
    row[at++] = chances[heading] ?? 0
    row[at++] = ratio(kept(heading, index), size(heading, index))
    row[at++] = gaps[index] ?? 0
    row[at++] = Math.min(allKept, 3_000)
    row[at++] = index < leadRegion.start ? -1 : +(index >= leadRegion.end)
    row[at++] = +(place.style === leadStyle)
    row[at++] = Math.min(kept(leadRegion.start, leadRegion.end), 3_000)
    row[at++] = Math.min(clutter(lead, index), 30)
    row[at++] = ratio(kept(0, index), allKept)
    row[at++] = ratio(kept(index + 1, blocks.length), allKept)
    for (const alike of groups) {
      row[at++] = ratio(alike.kept(place), alike.size(place))
      row[at++] = ratio(alike.kept(place), allKept)
    }
    row[at++] = ratio(kept(best.start, best.end), allKept)
    row[at++] = index < best.start ? -1 : +(index >= best.end)
    let around = region.end - region.start > 1 ? region : place.wider
    for (let level = 0; level < 4; level++, around = placeOf(page, around).wider) {
      row[at++] = ratio(kept(around.start, around.end), size(around.start, around.end))
      row[at++] = ratio(kept(around.start, around.end), allKept)
    }
    return at
  }
}
