import * as fc from "fast-check"
import { describe, expect, it } from "vitest"
import { cutPages } from "../../src/domain/pages/cut.ts"
import { withPassages } from "../../src/domain/results/cut.ts"
import { finish } from "../../src/domain/steps.ts"
import { estimateTokens } from "../../src/domain/text/tokens.ts"
import { holds } from "../support/fuzz.ts"
import { API_URL, apiPage, otherOptions } from "../support/manual.ts"

const search = (text: string, query: string, maxTokens: number): string =>
  finish(withPassages([{ text }], query, maxTokens))[0]!.text

function read(text: string, query: string, maxTokens = 4000) {
  const { pages, notes } = finish(cutPages([{ url: API_URL, text }], { query, maxTokens }))
  return { ...pages[0]!, notes }
}

const amongOptions = (text: string): string =>
  `# Manual\n\n## Options\n\n${otherOptions(150)}\n\n${text}\n\n${otherOptions(150, "alt")}`

describe("a look-up in a manual", () => {
  it("gives each compared option with its own definition", () => {
    const page = amongOptions(
      [
        "```\nvcs reset [--soft | --mixed | --hard | --merge]\n```",
        "\\--soft\n\nLeaves the staging area alone.",
        "\\--mixed\n\nClears the staging area only.",
        "\\--hard\n\nThrows away all edits.",
        "\\--merge\n\nA reset that keeps the difference between the staging area and the files.",
      ].join("\n\n"),
    )
    expect(search(page, "vcs reset --soft vs --mixed vs --hard difference", 80)).toContain(
      "--soft\nLeaves the staging area alone.\n--mixed\nClears the staging area only.\n--hard\nThrows away all edits.",
    )
  })

  it.each([40, 60, 100, 400, 2000])("never joins a list's lead-in to another list's term, in %i tokens", (budget) => {
    const page = amongOptions(
      [
        "## Storage",
        "Tree indexes also accept this parameter:",
        "`merge_copies` (`boolean`)\n\n: Folds equal keys into one.",
        "The other kind takes what follows. It is rare.",
        "`summarize` (`boolean`)\n\n: Whether indexes queue a summary run, and accept a parameter.",
        "## More",
      ].join("\n\n"),
    )
    const text = search(page, "tree indexes accept parameter summary run", budget)
    expect(text).toMatch(/accept (?:this|a) parameter/)
    expect(text).not.toMatch(/this parameter:(?!\n`merge_copies`.*\n: Folds)/)
  })

  it("gives a setting's own default, and another's only under that one's name", () => {
    const page = amongOptions(
      [
        "`maintenance_work_mem` (`integer`)\n\nMemory for upkeep. The default value is 64MB.",
        "`work_mem` (`integer`)\n\nMemory for one sort. It is counted in kilobytes. The default value is 4MB.",
        "`hash_multiplier` (`real`)\n\nMultiplies `work_mem` for hashes. The default value is 2.0.",
      ].join("\n\n"),
    )
    expect(search(page, "work_mem default value", 45)).toMatch(/\n`work_mem` \(`integer`\)\n.*default value is 4MB/)
    expect(search(page, "work_mem default value", 45)).not.toMatch(/2\.0|64MB/)
    expect(search(page, "work_mem default value", 300)).toMatch(/`hash_multiplier` \(`real`\)\n.*2\.0/)
  })

  it("gives a placeholder with its description, though neither ends a sentence", () => {
    const kinds = ["UNIX timestamp", "relative", "ISO 8601-like format", "short format", "human style"]
    const list = kinds.map((kind, n) => `    _%a${"tRisH"[n]}_\n    \n    author date, ${kind}`).join("\n    \n")
    const page = amongOptions(
      `## Formats\n\n*   Placeholders for [a commit](https://a.example/):\n    \n${list}\n\n## More`,
    )
    expect(search(page, "format placeholder author date ISO 8601", 50)).toMatch(/ %ai\n +author date, ISO 8601-like/)
  })

  it.each([
    "If a problem arises while the table is being scanned, such as a deadlock, a full disk, a lost connection or a " +
      "duplicate value in a column that has to be unique, the reindex command will fail.",
    "If the disk is full, nothing is written. The reindex command will fail.",
    "Leave room on the disk. Otherwise the reindex command will fail.",
    "These faults are fatal:\n* the reindex command will fail",
  ])("keeps a statement with its condition: %s", (text) => {
    for (const budget of [20, 30, 45, 70, 200]) {
      const kept = search(amongOptions(`## Faults\n\n${text}\n\n## More`), "reindex command will fail", budget)
      if (kept.includes("will fail") || budget >= 70) expect(kept).toContain(text.slice(0, 18))
    }
  })

  it("cuts long code between its definitions, and keeps its fences", () => {
    const recipe = (name: string): string =>
      `def ${name}(items, n):\n    held = take(items, n)\n    for x in items:\n        yield held + [x]`
    const recipes = Array.from({ length: 400 }, (_, n) => recipe(n === 300 ? "sliding_window" : `recipe${n}`))
    const { text } = read(`## Recipes\n\n\`\`\`python\n${recipes.join("\n\n")}\n\`\`\``, "recipe sliding window")
    expect(text).toContain(`\n${recipe("sliding_window")}\n`)
    expect(text).toMatch(/^## Recipes\n```python\n[^]*\n```$/)
    expect(estimateTokens(text)).toBeLessThan(2000)
  })

  it.each([
    ["jsonb ->> vs -> operator", ["`->>` | as text", "`->` | as JSON"]],
    [String.raw`re \b meaning`, ["`\\b` | at a word's edge"]],
    ["what is ?|", ["`?\\|` | any key"]],
    ["flag -S", ["`-S` | by count"]],
    ["max sockets", ["`agent.maxSockets` | the cap"]],
  ])("matches the symbols and parts of %s", (query, rows) => {
    const table = [
      "`#>` | this vs that",
      "`->` | as JSON",
      "`@>` | b",
      "`->>` | as text",
      "`\\B` | inside",
      "`<@` | within",
    ]
      .concat("`\\b` | at a word's edge", "`?` | one key", "`?\\|` | any key", "`-s` | by size", "`-S` | by count")
      .concat("`agent.maxSockets` | the cap")
    const page = amongOptions(
      `## Signs\n\n| Sign | Use |\n| --- | --- |\n${table.map((row) => `| ${row} |`).join("\n")}`,
    )
    const kept = search(page, query, 26 + 12 * rows.length)
    for (const row of ["Sign | Use", ...rows]) expect(kept).toContain(row)
  })

  it("says briefly that nothing matches, and what the page does hold", () => {
    const { text, notes, outline } = read(apiPage, "kubernetes helm")
    expect(notes).toEqual(["Nothing in the page matches the query."])
    expect(text).toContain("The files module reads and writes")
    expect(text).not.toContain("Chapter")
    expect(estimateTokens(text)).toBeLessThan(300)
    expect(outline?.map(({ title }) => title)).toContain("The sync API")
  })

  it("says when only stray words match, and when the query is in another script", () => {
    const stray = read(apiPage, "kubernetes helm chart upgrade platform")
    expect(stray.notes).toEqual([expect.stringMatching(/^Little in the page matches.*"kubernetes", "helm"/)])
    expect(estimateTokens(stray.text)).toBeLessThan(300)
    expect(read(apiPage, "如何读取文件").notes).toEqual([expect.stringContaining("in another script")])
  })

  it("stops after a one-line answer", () => {
    const codes = Array.from({ length: 300 }, (_, n) => `### \`ERR_KIND_${n}\`\n\nAn error of kind ${n} was met.`)
    codes[200] = "### `ERR_REQUIRE_ESM`\n\nA module was loaded the wrong way."
    const { text } = read(`## Codes\n\n${codes.join("\n\n")}`, "ERR_REQUIRE_ESM")
    expect(text).toContain(codes[200].replace("\n\n", "\n"))
    expect(estimateTokens(text)).toBeLessThan(100)
  })

  it("never shows an inline image, and keeps a short data: example", () => {
    const image = `data:image/png;base64,${"iVBORw0K".repeat(30_000)}`
    const page = `![Logo](${image})\n\n<img src="${image}">\n\nWrite \`data:,Hello\` to greet.`
    for (const text of [search(page, "greet", 400), read(page, "").text, read(page, "greet").text]) {
      expect(text).toContain("Write `data:,Hello` to greet.")
      expect(text).not.toContain("iVBOR")
    }
  })

  it("keeps links to other pages in a read, and none in a search", () => {
    expect(read(apiPage, "sync.step7").text).toContain("See [the guide](https://docs.example/guide) and Files.")
    expect(search(apiPage, "sync.step7", 200)).toContain("See the guide and Files.")
  })

  it("finds a quoted phrase exactly, or says that it is not there", () => {
    const near = Array.from({ length: 200 }, (_, n) => `Rule ${n}: the file is closed, not open.`).join("\n\n")
    const page = `${near}\n\nAfter a long and rather dull wait, it turns out that the *file*\nis not closed.\n\n${near}`
    expect(read(page, '"the file is not closed"', 40).text).toContain("is not closed.")
    expect(read(page, '"the file is never closed"').notes).toEqual([expect.stringContaining("Not found exactly")])
  })

  it("goes back to a term after a note, and nests options under their command", () => {
    const page = amongOptions(
      "## Commands\n\n`set`\n\nChanges the shell. It takes:\n\n`-a`\n\nExports all.\n\n`-e`\n\nStops early.\n\n### Note\n\nMind this.\n\nPipelines count as one.\n\n## More",
    )
    expect(search(page, "pipelines", 45)).toMatch(
      /## Commands\n`set`\nChanges the shell[^]*`-e`\nStops early[^#]*Pipelines/,
    )
  })
})

describe("for any manual", () => {
  const styles = {
    flattened: (term: string, texts: string[]) => [`\\--${term}`, ...texts].join("\n\n"),
    permalinked: (term: string, texts: string[]) => [`${term}(_a_)[¶](${API_URL}#${term})`, ...texts].join("\n\n"),
    pandoc: (term: string, texts: string[]) => `The ${term} {#${term}}\n\n: ${texts.join("\n\n  ")}`,
    heading: (term: string, texts: string[]) => [`### ${term}`, ...texts].join("\n\n"),
    item: (term: string, texts: string[]) => `*   ${term} is the name of it. ${texts.join("\n\n    ")}`,
  }
  const word = fc.constantFrom("lamp", "tide", "rope", "灯塔", "🌊", "[gull wing](https://a.example/x_(y).z)")
  const paragraph = fc.array(fc.array(word, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 3 })
  const section = fc.record({
    style: fc.constantFrom(...Object.values(styles)),
    terms: fc.array(fc.array(paragraph, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 5 }),
  })
  // Each sentence says which section and term it belongs to.
  const manual = fc.array(section, { minLength: 1, maxLength: 5 }).map((sections) =>
    sections
      .flatMap(({ style, terms }, s) => [
        `## Part S${s}`,
        ...terms.map((paragraphs, t) =>
          style(
            `T${s}x${t}`,
            paragraphs.map((sentences) =>
              sentences.map((words) => `Fact F${s}x${t} has ${words.join(" ")} here.`).join(" "),
            ),
          ),
        ),
      ])
      .join("\n\n"),
  )

  it("shows text under its own section and term, no name without its text, and no broken link", async () => {
    const query = fc.constantFrom("lamp", "tide rope", "灯塔", "T1x1", "gull", "absent")
    await holds(
      fc.property(manual, query, fc.integer({ min: 50, max: 400 }), fc.boolean(), (page, words, budget, isRead) => {
        const kept = isRead ? read(page, words, budget).text : search(page, words, budget)
        expect(estimateTokens(kept)).toBeLessThanOrEqual(budget)
        expect(kept.replaceAll("[gull wing](https://a.example/x_(y).z)", "")).not.toMatch(/[[\]{]|example/)
        let [part, term, owed] = ["", "", false]
        for (const [mark, kind, s, t] of kept.matchAll(/\b([STF])(\d+)(?:x(\d+))?/g)) {
          if (kind === "F") expect([part, term]).toEqual([s, `T${s}x${t}`])
          else expect(owed && (kind === "S" || term !== "")).toBe(false)
          if (kind === "S") [part, term] = [s!, ""]
          if (kind === "T") term = mark
          owed = kind !== "F" && !kept.includes(`${mark} is the`)
        }
        expect(owed).toBe(false)
      }),
      400,
    )
  })
})
