import { describe, expect, it } from "vitest"
import { cutPages } from "../../src/domain/pages/cut.ts"
import { withPassages } from "../../src/domain/results/cut.ts"
import { finish } from "../../src/domain/steps.ts"
import { otherOptions } from "../support/manual.ts"

const URL = "https://manual.example/tool.html"

const page = (...blocks: Array<string>): string =>
  ["# Manual", "## Options", otherOptions(150), ...blocks, "## More", otherOptions(150, "alt")].join("\n\n")

const search = (text: string, query: string, maxTokens = 60): string =>
  finish(withPassages([{ text, url: URL }], query, maxTokens))[0]!.text

const section = (text: string, fragment: string): string =>
  finish(cutPages([{ url: URL, text, fragment }], { maxTokens: 4000 })).pages[0]!.text

describe("a man page whose terms link to themselves", () => {
  it.each([
    [`[**\\--bwlimit=RATE**](${URL}#bwlimit=RATE~2)`, "**--bwlimit=RATE**"],
    [`[\\-l _rate_](${URL}#l)`, "-l rate"],
    [`[Bandwidth](#Bandwidth)`, "Bandwidth"],
    [`[\\-l](#opt1)\n\n[\\--limit](#opt2)`, "-l\n--limit"],
  ])("shows %s above its text", (term, shown) => {
    expect(search(page(term, "Caps the transfer speed."), "cap transfer speed")).toContain(
      `${shown}\nCaps the transfer`,
    )
  })

  it.each(["[Back to top](#top)", "[Install](#install)\n\n[Usage](#usage)", "[Usage](https://b.example/#usage)"])(
    "takes %s for a menu",
    (links) => {
      const text = search(page("## Speed", links, "Caps the transfer speed."), "cap transfer speed")
      expect(text).toContain("## Speed\n…\nCaps the transfer")
    },
  )

  it("starts a new term straight after a long list of values", () => {
    const values = Array.from({ length: 12 }, (_, n) => `Setting${n}`).join("\n")
    const text = page(`-o option\nPasses one of these on to the client.\n${values}\n-P port\nConnects to that socket.`)
    expect(search(text, "connect to a socket", 30)).toContain("-P port\nConnects to that socket.")
  })
})

describe("an API reference", () => {
  const method = (name: string, text: string): string =>
    `    *   ### ${name}\n\n        public void ${name}()\n\n        ${text}\n\n        Throws:\n\n        An error, if ${name} came too early.`
  const javadoc = page("*   ## Method Details", method("suspend", "Pauses it."), method("resume", "Goes on."))

  it("has headings in list items", () => {
    expect(section(javadoc, "suspend()")).toMatch(/^ +\* +### suspend\n[^#]*suspend came too early\.\s*$/)
    expect(search(javadoc, "resume too early")).toMatch(/### resume\n[^#]*Throws:\n +An error, if resume/)
  })

  it.each([
    `#### fn [push](${URL}#method.push)(value: T)`,
    `{#method.push}\n\n[source](https://manual.example/src)\n\n#### fn push(value: T)`,
  ])("finds a method by its fragment in %s", (heading) => {
    const text = page("#### fn pop()", "Takes one.", heading, "Adds one.")
    expect(section(text, "method.push").trim()).toBe("#### fn push(value: T)\n\nAdds one.")
  })

  it.each(["\u200b", "\uf0c1", "◆"])("drops the permalink %j", (mark) => {
    const text = page(`## Speed[${mark}](#x1)`, "Caps the transfer speed.")
    expect(search(text, "cap transfer speed")).toContain("## Speed\nCaps")
  })

  it("shows a member under its own class", () => {
    const member = (owner: string, text: string): Array<string> => [
      `class http.${owner}[¶](#http.${owner})`,
      `One ${owner}.`,
      `size[¶](#http.${owner}.size)`,
      "Its length.",
      `close()[¶](#http.${owner}.close)`,
      text,
    ]
    const text = search(
      page(...member("Session", "Ends the pool."), ...member("Reply", "Frees the socket.")),
      "free socket",
      36,
    )
    expect(text).toMatch(/class http\.Reply\nOne Reply\.\n…\nclose\(\)\nFrees the socket/)
    expect(text).not.toContain("Session")
  })
})

describe("a query", () => {
  it("finds a name that it spells without underscores", () => {
    expect(search(page("NO\\_GLOB", "Leaves patterns alone."), "noglob")).toContain("NO_GLOB\nLeaves patterns alone.")
  })

  it("finds a symbol inside emphasis", () => {
    const text = page("*@{u}*", ": The branch that it tracks.", "-u", ": Uploads.")
    expect(search(text, "@{u}", 32)).toContain("The branch that it tracks.")
  })

  it("gets the short example that its passage introduces, fenced or not", () => {
    const text = page("## Waiting", "Give a pair to set the two timeouts apart:", "get(url, (3, 27));")
    expect(search(text, "set timeouts apart", 36)).toContain("apart:\nget(url, (3, 27));")
  })
})
