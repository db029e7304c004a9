import * as fc from "fast-check"
import { describe, expect, it } from "vitest"
import { contentLimits } from "../../../src/domain/pages/content-limits.ts"
import { extract } from "../../../src/domain/pages/html/index.ts"
import { finish } from "../../../src/domain/steps.ts"
import { ARTICLE_SITES, CLUTTER, FORUM_SITES, REPLIES, STORY } from "../../support/chinese-sites.ts"
import { flood, holds, textOf } from "../../support/fuzz.ts"
import { forumPage, NEWS, newsPage, portalPage, POSTS, REPORT } from "../../support/pages.ts"

const URL = "https://site.example/docs/page.html"
const attempt = (html: string) => finish(extract(html, URL))
const read = (html: string) => {
  const page = attempt(html)
  if (typeof page === "string") throw new Error(page)
  return page
}
const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")

describe("Markdown", () => {
  it.each([
    ["<h2>A <b>title</b></h2><p>One\n  two<br>three</p>", "## A title\n\nOne two\nthree"],
    [
      "<p>A <b>bold r</b><b>un</b>, <em>this</em>, <del>not</del> 10<sup>3</sup></p>",
      "A **bold run**, *this*, ~~not~~ 10^3",
    ],
    ["<p>中文的换行\n不是空格，caf&eacute;&nbsp;&amp; co</p>", "中文的换行不是空格，café & co"],
    ["<p>snake_case, 2 * 3, a[0] and a &lt; b</p>", "snake_case, 2 * 3, a[0] and a < b"],
    ["<p># no heading, &lt;b&gt;, *no* [a](b)</p>", "\\# no heading, \\<b>, \\*no* [a\\](b)"],
    ["<p>Run <code>a`b</code> or <kbd>*x*</kbd></p>", "Run `` a`b `` or `*x*`"],
    ["<ol start=3><li>a<ul><li>b</ul><li><p>c<p>d<li>e</ol>", "3. a\n   - b\n4. c\n\n   d\n5. e"],
    ["<blockquote><p>a</p><p>b<br>c</p></blockquote>", "> a\n>\n> b\n> c"],
    [
      "<dl><dt>-v<dd><p>Loud.<pre>a\n\n b</pre><dt>-q<dd>Quiet.</dl>",
      "-v\n\n: Loud.\n\n  ```\n  a\n\n   b\n  ```\n\n-q\n\n: Quiet.",
    ],
    ["<div>一<br>　　二<br>三<br> <br>四</div>", "一\n\n二\n三\n\n四"],
    ["<dl><dd>Only indented.</dl>", "Only indented."],
    [
      "<p>Area <math><msup><mi>r</mi><mn>2</mn></msup></math>, <script type='math/tex'>a<b</script></p>",
      "Area $r^2$, $a<b$",
    ],
    ["<p>a<img src='data:image/png;base64,AAAA' alt='A long description'><img alt='🙂'></p>", "a🙂"],
    ["<p>a</p><![CDATA[<div><p>b</p>", "a\n\nb"],
    ["<body><p>a</p></body></html><p>b", "a\n\nb"],
  ])("writes %s", (html, markdown) => expect(read(html).text).toBe(markdown))

  it.each([
    ["<pre><code class='language-js'>if (a &lt; b)\n\tf(`*x*`)\n</code></pre>", "```js\nif (a < b)\n\tf(`*x*`)\n```"],
    [
      "<div class='highlight-python'><div><pre><span class=linenos>1</span>x = 1</pre></div></div>",
      "```python\nx = 1\n```",
    ],
    ["<pre data-lang=sh><div>a</div><div>  b</div><button>Copy</button></pre>", "```sh\na\n  b\n```"],
    ["<pre class='line-numbers'>```\n<br>x</pre>", "````\n```\n\nx\n````"],
    ["<table><tr><td class=gutter><pre>1\n2</pre><td><pre>a\nb</pre></table>", "```\na\nb\n```"],
  ])("keeps the code in %s", (html, markdown) => expect(read(html).text).toBe(markdown))

  it("keeps any code verbatim", () =>
    holds(
      fc.property(textOf("`", "```", "\n", "  ", "*", "<b>", "&amp;", "\\", "# "), (middle) => {
        const code = `a${middle.replace(/[\r\xa0]/g, "")}z`
        const [, fence, body] = /^(`{3,})\n([^]*)\n\1$/.exec(read(`<pre>${escaped(code)}</pre>`).text) ?? []
        expect(body).toBe(code)
        expect(code).not.toContain(fence)
      }),
    ))

  it("writes a table so that each row stands alone", () => {
    const html = `<table><caption>Fares</caption><thead><tr><th>Boat<th colspan=2>Price<tbody>
      <tr><td rowspan=2>Day<td><p>a|b<p>c<td><img alt=Yes><tr><td>d</div><td>e</table>`
    expect(read(html).text).toBe(
      "Fares\n\n| Boat | Price |  |\n| --- | --- | --- |\n| Day | a\\|b c | Yes |\n| Day | d | e |",
    )
  })

  it("reads a table that only lays out the page as paragraphs", () => {
    expect(read("<table><tr><td><h2>A</h2>b<td>c<tr><td>d<td>e</table>").text).toBe("## A\n\nb\n\nc\n\nd\n\ne")
  })

  it.each([
    ["", "../a?b=1&amp;c=2&copy=3", "[x](https://site.example/a?b=1&c=2&copy=3)"],
    ["<base href='//cdn.example/v2/'>", "a (1).html", "[x](https://cdn.example/v2/a%20%281%29.html)"],
    ["<base href='javascript:void 0'>", "a", "[x](https://site.example/docs/a)"],
    ["", " JavaScript:go()", "x"],
    ["", "data:text/plain,hello", "x"],
  ])("resolves a link: %s %s", (head, href, markdown) => {
    expect(read(`${head}<p>See <a href="${href}">x</a></p>`).text).toBe(`See ${markdown}`)
  })

  it.each([
    ["<h2 id=getting-started>Getting started!<a href=#getting-started>¶</a></h2>", "## Getting started!"],
    ["<h2 id=s1>Start</h2>", "## Start {#s1}"],
    ["<section id=s1><h2>Start</h2></section>", "## Start {#s1}"],
    ["<a name=s1></a><h2>Start</h2>", "## Start {#s1}"],
    ["<h2>Start<span><a id=s1 href=#s1>#</a></span></h2>", "## Start {#s1}"],
    ["<div id=wrapper><h2>Start</h2></div>", "## Start"],
    ["<dl><dt id=os.getcwd>getcwd()<dd>Where.</dl>", "getcwd() {#os.getcwd}\n\n: Where."],
    [
      "<p id=a>Not linked.<p id=注>Linked.<p>See <a href=#%E6%B3%A8>it</a>",
      `Not linked.\n\n{#注}\nLinked.\n\nSee [it](${URL}#%E6%B3%A8)`,
    ],
  ])("keeps the anchor in %s", (html, markdown) => expect(read(html).text).toBe(markdown))
})

describe("main content", () => {
  it("is the article of a news page", () => {
    expect(read(newsPage).text.replace(/^# .*\n\n/, "")).toBe(NEWS.join("\n\n"))
  })

  it("is the report on a Chinese portal whose markup names nothing", () => {
    const { text } = read(portalPage)
    expect(text).toContain(REPORT.join("\n\n"))
    expect(text).not.toMatch(/首页|相关阅读|热点排行|跨江大桥|版权所有/)
  })

  it("is every post of a thread, however short", () => {
    const { text } = read(forumPage)
    for (const post of POSTS) expect(text).toContain(post)
    expect(text).not.toMatch(/积分|使用道具|立即注册|x7/)
  })

  it.each([
    ...Object.entries(ARTICLE_SITES).map(([name, html]) => [name, html, STORY]),
    ...Object.entries(FORUM_SITES).map(([name, html]) => [name, html, REPLIES]),
  ])("is all the text, without menus or footers, on %s", (_, html, paragraphs) => {
    const { text } = read(html)
    expect(paragraphs.filter((paragraph) => !text.includes(paragraph))).toEqual([])
    expect(text).not.toMatch(CLUTTER)
    // Beside a thread this short, a list of links is in doubt, and may be kept.
    if (paragraphs === STORY) expect(text).not.toContain("热点")
  })

  it("is not the menu and footer of a shell with no known mount, but is a short page's one line", () => {
    const page = (main) => `<nav><a href="/">Home</a></nav><div id=main>${main}</div><script></script><p>© 2026 Shop`
    expect(attempt(page(""))).toBe("needs-script")
    expect(read(page("Closed today.")).text).toContain("Closed today.")
    expect(read("<form><p>Closed today.</p></form><script></script>").text).toBe("Closed today.")
  })

  it("is a news article without its repeated title, its captions or a gallery that outweighs it", () => {
    const slide = (at) => `<li><p>Picture ${at}. ${NEWS[at % NEWS.length].split(" ").reverse().join(" ")}.</p></li>`
    const { title, text } = read(`<title>Ferry returns | Post</title>
      <script type="application/ld+json">{"@type":"NewsArticle"}</script><article><h1>Ferry returns</h1>
      ${NEWS.map((each) => `<p>${each}</p><figure><figcaption>The boat, seen from the quay.</figcaption></figure>`).join("")}
      <ul class=gallery>${Array.from({ length: 30 }, (_, at) => slide(at)).join("")}</ul></article>`)
    expect([title, text]).toEqual(["Ferry returns | Post", NEWS.join("\n\n")])
  })

  it.each(["recommendations", "requirements", "relative"])("has an article's own part named %s", (name) => {
    const part = NEWS.map((each) => `We advise this. ${each}`)
    const paragraphs = (texts) => texts.map((each) => `<p>${each}</p>`).join("")
    const { text } = read(
      `<article><h1>Ferry</h1>${paragraphs(NEWS)}<div class=${name}><h2>Advice</h2>${paragraphs(part)}</div></article>`,
    )
    expect(text).toContain(part.join("\n\n"))
  })

  it("is the gallery, where no article stands beside it", () => {
    const { text } = read(
      `<h1>The ferry</h1><div class=gallery>${NEWS.map((each) => `<p>${each}</p>`.repeat(3)).join("")}</div>`,
    )
    for (const paragraph of NEWS) expect(text).toContain(paragraph)
  })

  it("is all of a long manual, to its last short line", () => {
    const option = (at: number) =>
      `<dt id=o${at}><code>--option-${at}</code><dd><p>${NEWS[at % 4]}<ul><li><a href=/t>type${at}</a></ul><p>Since ${at}.`
    const options = Array.from({ length: 600 }, (_, at) => option(at)).join("")
    const { text } = read(
      `<nav><a href=/>Home</a></nav><div><h1>Options</h1><dl>${options}</dl></div><footer>© Us</footer>`,
    )
    for (const part of [/--option-\d+/g, /\[type\d+/g, /Since \d+/g]) expect(text.match(part)).toHaveLength(600)
    expect(text).not.toMatch(/Home|© Us/)
  })

  it("leaves out what a reader cannot see", () => {
    const unseen = `<p hidden>secret</p><p style="display: none">secret</p><script>secret</script><style>secret</style>
      <template><p>secret</p></template><!-- secret --><svg><title>secret</title></svg><p>a<span hidden>secret</span>`
    expect(read(newsPage.replace("<p>Boats", `${unseen}<p>Boats`)).text).not.toContain("secret")
  })

  it("keeps an article that a script would reveal, as WeChat's is", () => {
    const html = `<h1>渡口</h1><div id="js_content" style="visibility: hidden;"><p>${REPORT.join("<p>")}</div>`
    expect(read(html).text).toContain(REPORT.join("\n\n"))
  })

  it("is not the menu and footer of a script shell", () => {
    expect(attempt("<nav><a href=/>Home</a></nav><div id=root></div><footer>© Us</footer>")).toBe("needs-script")
    expect(read(`${newsPage}<div id=app></div>`).text).toContain(NEWS[0])
  })
})

describe("title and date", () => {
  it.each([
    ["<title> A &amp;\n B </title><h1>C</h1>", "A & B"],
    ["<meta property=og:title content='A &amp; B'><svg><title>Icon</title></svg>", "A & B"],
    ["<h1>C</h1>", "C"],
    ["<p>None</p>", undefined],
  ])("finds the title of %s", (html, title) => expect(read(html).title).toBe(title))

  it.each([
    ["<meta name=PubDate content='2026-01-02 10:00'>", ["2026-01-02 10:00"]],
    [`<script type="application/ld+json">{"datePublished": "2026-01-02"}</script>`, ["2026-01-02"]],
    ["<time itemprop=datePublished datetime=2026-01-02></time>", ["2026-01-02"]],
    ["<h1>A</h1><p>By B, March 3, 2026</p>", ["March 3, 2026"]],
    ["<h1>A</h1><p>Updated March 3, 2026</p><p>It opens on 4 March 2026.</p><time datetime=2026-03-05></time>", []],
  ])("finds the date in %s", (html, dates) => expect(read(html).dates).toEqual(dates))
})

describe("limits", () => {
  it("reads to the stated depth, and refuses what is deeper", () => {
    expect(read(`${"<span>".repeat(contentLimits.htmlDepth)}deep`).text).toBe("deep")
    expect(attempt(`${"<div>".repeat(contentLimits.htmlDepth + 1)}deep`)).toBe("too-deep")
  })

  it("does not count end tags that HTML lets a page leave out as depth", () => {
    expect(read(`<ul>${"<li><p><b>item".repeat(2_000)}</ul>`).text).toContain("- **item**\n- **item**")
  })

  it("refuses too many elements or characters", () => {
    expect(attempt("a".repeat(contentLimits.htmlCharacters + 1))).toBe("too-large")
    expect(attempt("<br>".repeat(contentLimits.htmlElements + 1))).toBe("too-large")
  })

  it("pauses often on a large page", () => {
    expect([...extract(flood(`<p>${NEWS[0]}</p>`), URL)].length).toBeGreaterThan(30)
  })

  it.each([
    ["<p>", "*a "],
    ["<p>", "<"],
    ["<p>中", " "],
    ["<p>", "&#"],
    ["<pre>a", "\n "],
    ["<p class='", "a-"],
    ["<blockquote>".repeat(400), "a<br>"],
    [`<base href="/${"a".repeat(1_900)}/">`, "<p>Some words and <a href=b>c</a>."],
    [`<table><tr><th>a<th>b<tr>${`<td rowspan=99999>${"a".repeat(500)}`.repeat(20)}`, "<tr><td>abc"],
  ])("stays in proportion on flood %#", (start, piece) => {
    expect(read(start + flood(piece).slice(0, 900_000)).text.length).toBeLessThan(10_000_000)
  })

  it("loses no word of a tiny page, and keeps their order, however broken its tags", () => {
    const tags = "p div li ul ol dl dt dd table tr td th b i a pre code h2 blockquote span br".split(" ")
    const markup = fc.array(fc.constantFrom(...tags.flatMap((tag) => [`<${tag}>`, `</${tag}>`]), "", "", "", ""), {
      maxLength: 60,
      size: "max",
    })
    return holds(
      fc.property(markup, (pieces) => {
        const html = pieces.map((piece, at) => piece || ` w${at} `).join("")
        expect(read(html).text.match(/w\d+/g)).toEqual(html.match(/w\d+/g))
      }),
      1_000,
    )
  })

  it("takes any text", () =>
    holds(
      fc.property(
        textOf("<", ">", "</", "<a href=", "<svg", "<math>", "/>", "<!--", "<td ", '"', "&", "<title>", "data:"),
        (html) => {
          expect(read(html).text).not.toMatch(/(?<!\\)\]\(data:/)
        },
      ),
    ))
})
