import { expect, it } from "vitest"
import { sample, status } from "../../support/upstream.ts"
import { eachReply, GUIDE, read } from "./harness.ts"

const text = (head: string, page = "x") =>
  status(200, `Title: T\n\nURL Source: ${GUIDE}\n\n${head}Markdown Content:\n${page}`)
const imitation = "Warning: Target URL returned error 404\n\nMarkdown Content:\ny"

eachReply(read, "jina", [
  ["a page", sample("jina/read-ok"), { page: { title: "潮汐是怎样形成的", publishedAt: "2026-11-03T00:30:00.000Z" } }],
  ["JSON", status(200, { code: 200, data: { title: "T", content: "x" } }), { page: { title: "T", text: "x" } }],
  ["a page that imitates the header", text("", imitation), { page: { text: imitation } }],
  ["a harmless warning", text("Warning: This is a cached snapshot\n\n"), "ok"],
  ["a dead page", sample("jina/read-dead-page"), "page-failed"],
  ["a CAPTCHA", text("Warning: This page maybe requiring CAPTCHA\n\n"), "page-failed"],
  ["no such host", status(422, { code: 422 }), "page-failed"],
  ["a blocked domain", status(403, { name: "SecurityCompromiseError" }), "page-failed"],
  ["the edge's 403", status(403, "<html>"), "upstream"],
  ["rate limit", sample("jina/429-rate"), "rate-limited", { keyless: true }],
])

it("puts the whole URL in the path", async () => {
  expect((await read("jina", {}, "example.com/潮?a=1&b=2")).sent?.target).toBe("/https://example.com/%E6%BD%AE?a=1&b=2")
})

it.each(["https://example.com/app/#/theme?a=1&b=2", "https://example.com/#!/theme"])(
  "posts %s, whose fragment picks the page",
  async (url) => {
    expect(await read("jina", {}, url)).toMatchObject({ sent: { method: "POST", urls: [url] }, page: { url } })
  },
)
