// Reads the public sets of labelled pages, none of which is part of the project. Their folders are checkouts of
// Murrough-Foley/web-content-extraction-benchmark (WCXB, CC BY 4.0), mozilla/readability and adbar/trafilatura.
import { existsSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { gunzipSync } from "node:zlib"
import { decodeHTML } from "entities/decode"
import { decodeText } from "../../src/layers/backends/direct/decode.ts"

export interface Sample {
  readonly id: string
  readonly url: string
  readonly type: string
  readonly html: () => string
  /** The whole main text, where the set gives it. */
  readonly text?: string
  /** Otherwise, phrases that are in it and phrases that are not. */
  readonly phrases?: { readonly with: ReadonlyArray<string>; readonly without: ReadonlyArray<string> }
}

const json = (path: string) => JSON.parse(readFileSync(path, "utf8"))

/** WCXB's test pages, or those of its development pages that are not also test pages. */
export const wcxb = (folder: string, split: "dev" | "test"): Array<Sample> => {
  const samples = readdirSync(join(folder, split, "ground-truth")).map((file): Sample => {
    const { url, _internal, ground_truth } = json(join(folder, split, "ground-truth", file))
    const type = _internal?.page_type?.primary ?? _internal?.page_type ?? "article"
    const id = file.replace(".json", "")
    return {
      id,
      url: URL.canParse(url) ? url : `https://example.com/${id}`,
      type: type === "category" ? "collection" : type,
      html: () => gunzipSync(readFileSync(join(folder, split, "html", `${id}.html.gz`))).toString(),
      text: ground_truth?.main_content ?? "",
    }
  })
  if (split === "test") return samples
  const held = new Set(wcxb(folder, "test").flatMap(({ id, url }) => [id, url]))
  return samples.filter(({ id, url }) => !held.has(id) && !held.has(url))
}

/** Readability's test pages. What it is expected to give stands for the main text. */
export const readabilityPages = (folder: string): Array<Sample> =>
  readdirSync(join(folder, "test/test-pages")).flatMap((id) => {
    const read = (file: string) => readFileSync(join(folder, "test/test-pages", id, file), "utf8")
    const text = decodeHTML(
      read("expected.html")
        .replace(/<\/?(?:a|b|i|em|strong|span|code)\b[^>]*>/g, "")
        .replace(/<[^>]*>/g, " "),
    )
    // The small ones are made up, each to try one rule.
    if (read("source.html").length < 15_000) return []
    return [{ id, url: `https://example.com/${id}`, type: "article", html: () => read("source.html"), text }]
  })

/** Trafilatura's evaluation pages: mostly articles, in German and many other languages. */
export const trafilaturaPages = (folder: string): Array<Sample> =>
  Object.entries<{ file: string; with: Array<string>; without: Array<string> }>(
    json(join(folder, "tests/evaldata.json")),
  ).flatMap(([url, { file, ...phrases }]) => {
    const path = ["eval", "cache"].map((each) => join(folder, "tests", each, file)).find(existsSync)
    if (path === undefined) return []
    const html = () => {
      const bytes = readFileSync(path)
      // Many were saved as UTF-8, whatever they declare.
      return bytes.toString().includes("\ufffd") ? decodeText(bytes, undefined, "html") : bytes.toString()
    }
    return [{ id: file, url: URL.canParse(url) ? url : "https://example.com/", type: "article", html, phrases }]
  })

/** The samples that the model is never fitted on: every other one. */
export const heldOut = (samples: ReadonlyArray<Sample>): Array<Sample> => samples.filter((_, index) => index % 2 === 1)

/** Words as WCXB counts them, except that each Chinese or Japanese character is one. */
export const wordsOf = (text: string): Array<string> =>
  text.toLowerCase().match(/[\u3040-\u30ff\u3400-\u9fff]|(?:(?![\u3040-\u30ff\u3400-\u9fff])[\p{L}\p{N}_])+/gu) ?? []
