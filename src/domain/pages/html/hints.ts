import type { Element } from "./tree.ts"

/** What a page's own names say of a part: its tag, role, class or id. The model learns how far to trust each kind. */
const HINTS = {
  navigation:
    /nav|menu|breadcrumb|crumb|pagina|pager|toolbar|topbar|skip|\btabs?\b|daohang|weizhi|^(?:position|location|dqwz|pgs?|nv)$|导航/,
  contents: /\btoc\b|table.?of.?content|catalog|\bmulu|目录/,
  header: /header|masthead|banner|\bhead\b|\btop\b|\bhd\b|logo/,
  footer: /foot(?!note)|contentinfo|copyright|bottom|legal|disclaimer|\bft\b|banquan|shengming|页脚|版权/,
  sidebar: /side(?!note)(?<!inside|outside|reside|conside)|complementary|widget|\brail\b|\bright\b|secondary|侧栏/,
  comments: /comment|disqus|respond|discuss|pinglun|\bcmt|review|评论/,
  thread:
    /repl[iy]|message|answer|question|thread(?! (?:even|odd|alt))|topic|forum|floor|postlist|huifu|\bplhin\b|回复/,
  blogComments: /comments? ?(?:list|area|body)|thread (?:even|odd)|\bbyuser/,
  related:
    /related|recomm|popular|trending|\bmore\b|similar|latest|recent|\bhot|\brank|\bnext|\bprev\b|previous|teaser|excerpt|archive|\bremen\b/,
  recommended: /related|recommend|outbrain|taboola|xiangguan|tuijian|\bxg(?:yd|xw|wz)|相关|推荐/,
  gallery: /gallery|slideshow|lightbox/,
  sharing: /shar(?:e|ing)|social|follow|\blikes?\b|vote|reaction|print|qrcode|feedback|fenxiang|erweima|\bewm|分享/,
  promotion: /\bads?\b|advert|sponsor|promo|\bcta\b|newsletter|subscri|signup|donat|paywall|guanggao|\bgg\b|广告/,
  overlay: /cookie|consent|gdpr|modal|popup|dialog|overlay|drawer|dropdown|tooltip|login|\bcart\b/,
  byline:
    /author|byline|\bmeta|\bdate|\btime\b|\bbio\b|\btags?\b|categor|\buser|profile|avatar|\bsign(?:ature)?\b|\binfo\b|\bsource|(?<!trs |\bu)editor\b|\bauthi\b|\bpls\b|laiyuan|zuozhe/,
  caption: /caption|credit|figure|gallery|photo|video|slide|carousel|lightbox/,
  form: /\bform\b|search|filter|facet|\bsort|\blabel\b|button|\bbtn/,
  main: /\bmain/,
  article: /article|\bpost\b|\bentry|\bstory|\bblog\b|\bnews\b/,
  text: /content|\bbody|\btext\b|\btxt\b|prose|markdown|rich|detail|descri|\bdoc|\bcont?\b|neirong|\bnr\b|内容/,
  body: /(?:article|post|entry|story|news|blog|main|rich.media) ?(?:body|content|text|txt|con\b)|artibody|zhengwen|postmessage|trs u?editor|^zoom$|\bzw\b|正文/,
  item: /\bcard|\bitem|\blist|product|\btile|\bgrid/,
  quotation: /quote|testimonial/,
  hidden: /hidden|\bhide\b|sr only|reader|noscript|mobile|collapse/,
}

export const HINT_COUNT = Object.keys(HINTS).length

export const bitOf = (hint: keyof typeof HINTS): number => Object.keys(HINTS).indexOf(hint)

/** The bits of the hints that name what is around a text, not in it. */
export const FURNITURE = [
  ...(["navigation", "contents", "footer", "sidebar", "comments"] as const),
  ...(["related", "recommended", "sharing", "promotion", "overlay", "form"] as const),
].reduce((bits, hint) => bits | (1 << bitOf(hint)), 0)

const NOTE = /note|admonition|callout|warning|caution|tip|quote/
const PATTERNS = Object.values(HINTS)
const ANY_HINT = new RegExp(PATTERNS.map(({ source }) => source).join("|"))

/** The id of a section or a heading only repeats its title, which may well be "Search" or "Sharing". */
const isNamedForItsRole = (tag: string, { id, class: names = "" }: Element["attributes"]): boolean =>
  id !== undefined && /^(?:div|td|ul|table)$/.test(tag) && /[^A-Z\d_-]/.test(id) && !/^(?:ref)?sect/.test(names)

/** Makes a function that gives an element's hints as bits. It remembers names, since a page repeats a few of them. */
export const makeHintReader = (): ((element: Element) => number) => {
  const known = new Map<string, number>()
  const ofName = (name: string): number => {
    const words = name.replace(/(?<=[a-z])(?=[A-Z])|[-_\d]+/g, " ").toLowerCase()
    return ANY_HINT.test(words) ? PATTERNS.reduce((bits, each, bit) => bits | (+each.test(words) << bit), 0) : 0
  }
  const ofNames = (names: string | undefined): number => {
    if (!names) return 0
    let bits = known.get(names)
    if (bits === undefined) {
      const each = names.slice(0, 300).split(" ")
      bits = each.length > 1 ? each.reduce((all, name) => all | ofNames(name), 0) : ofName(each[0] ?? "")
      known.set(names, bits)
    }
    return bits
  }
  return ({ tag, attributes }) =>
    // A footnote or a warning is set aside, but is part of the text.
    (tag === "aside" && NOTE.test(attributes["class"] ?? "") ? 0 : ofNames(tag)) |
    ofNames(attributes["class"]) |
    (isNamedForItsRole(tag, attributes) ? ofNames(attributes["id"]) : 0) |
    ofNames(attributes["role"]) |
    ofNames(attributes["itemprop"]) |
    (attributes["aria-hidden"] === "true" ? ofNames("hidden") : 0)
}
