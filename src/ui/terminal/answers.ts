import * as Effect from "effect/Effect"
import { didYouMean } from "../../domain/input/explain.ts"
import { type Hit, type Page, type Receipt, untimed } from "../../domain/results/results.ts"
import { quote } from "../../domain/text/mask.ts"
import { SECOND } from "../../domain/time.ts"
import { Backends } from "../../services/Backends.ts"
import { Reader } from "../../services/Reader.ts"
import { Search } from "../../services/Search.ts"
import { failureLines } from "../../layers/tools/render.ts"
import { type ToolOptions, Tools } from "../../services/Tools.ts"
import { outlineText } from "../../domain/pages/outline.ts"
import { limits } from "../../domain/limits.ts"
import { type Command, mistake, numberFlag, type Output, switchFlag, textFlag } from "./command.ts"
import { dollars, duration } from "../view/figures.ts"
import { type Paint, paintFor } from "./terminal.ts"
import type { Invocation } from "./command-line.ts"
import toolCommands from "./tools.generated.json" with { type: "json" }

const MOST_TOKENS = 1_000_000

/** Web text sits behind a bar, so that it cannot pass for another result. */
const barred = (paint: Paint, text: string): Array<string> =>
  text === "" ? [] : text.split("\n").map((line) => `   ${paint("dim", "│")} ${line}`)

const hitText = (paint: Paint, { url, title, publishedAt, text }: Hit, index: number, credit = ""): string =>
  [
    `${index + 1}. ${paint("bold", title ?? new URL(url).hostname)}`,
    `   ${paint("cyan", url)}${publishedAt ? paint("dim", `  ${publishedAt.slice(0, 10)}`) : ""}${credit && paint("dim", `  ${credit}`)}`,
    ...barred(paint, text),
  ].join("\n")

const pageText = (paint: Paint, page: Page, index: number): string => {
  const { text, truncated, characters, nextOffset, outline, passages } = page
  return [
    hitText(paint, page, index),
    ...(outline ? ["   Sections (add one to the URL to read it):", ...barred(paint, outlineText(outline))] : []),
    ...(passages?.length ? [`   Passages at --offset ${passages.map(({ offset }) => offset).join(", ")}`] : []),
    ...(nextOffset === undefined ? [] : [`   More: --offset ${nextOffset} (of ${characters} characters)`]),
    ...(text === "" && !truncated ? [`   Nothing more: the page has ${characters} characters.`] : []),
  ].join("\n")
}

const output = (answer: Receipt, text: () => string, cost?: string): Output => ({
  json: { ...answer, attempts: untimed(answer.attempts) },
  text,
  aside: (paint) => {
    const attempts = answer.attempts
      .map(({ backend, outcome, ms }) => `${backend} ${outcome} ${duration(ms)}`)
      .join(", ")
    const receipt = answer.cached
      ? "from the cache"
      : attempts && `${attempts} · ${cost ?? (answer.costUsd > 0 ? dollars(answer.costUsd) : "free")}`
    return [
      ...answer.notes.map((note) => `${paint("yellow", "Note:")} ${note}`),
      ...(receipt ? [paint("dim", receipt)] : []),
    ]
  },
})

const commonOptions = Effect.fnUntraced(function* (invocation: Invocation) {
  const use = textFlag(invocation, "use")
    ?.split(/[\s,，、]+/)
    .filter(Boolean)
  const ids = (yield* Backends).map(({ id }) => id)
  const unknown = use?.length === 0 ? "" : use?.find((id) => !ids.includes(id.toLowerCase()))
  if (unknown !== undefined) {
    const hint = didYouMean(unknown, ids) || ` They are ${ids.join(", ")}.`
    return yield* mistake(`--use takes backends, and ${quote(unknown)} is none.${hint}`)
  }
  return {
    use,
    fresh: switchFlag(invocation, "fresh"),
    maxTokens: yield* numberFlag(invocation, "max-tokens", 1, MOST_TOKENS),
  }
})

export const search: Command = Effect.fnUntraced(function* (invocation, { terminal }) {
  const options = {
    ...(yield* commonOptions(invocation)),
    count: yield* numberFlag(invocation, "count", 1, limits.resultsPerQuery),
    readTop: yield* numberFlag(invocation, "read-top", 0, limits.readTop),
    merge: switchFlag(invocation, "merge"),
  }
  const answer = yield* (yield* Search).search(invocation.operands.join(" "), options)
  const paint = paintFor(terminal)
  const isMerged = new Set(answer.results.flatMap(({ backends }) => backends)).size > 1
  const texts = (): Array<string> =>
    answer.results.map((hit, index) => hitText(paint, hit, index, isMerged ? hit.backends.join(", ") : ""))
  return output(answer, () => texts().join("\n\n") || "No results.")
})

export const read: Command = Effect.fnUntraced(function* (invocation, { terminal }) {
  const offset = yield* numberFlag(invocation, "offset", 0, Number.MAX_SAFE_INTEGER)
  const answer = yield* (yield* Reader).read(invocation.operands, {
    ...(yield* commonOptions(invocation)),
    query: textFlag(invocation, "query"),
    offset,
  })
  const paint = paintFor(terminal)
  const pageTexts = (): Array<string> => answer.pages.map((page, index) => pageText(paint, page, index))
  return output(answer, () => [...pageTexts(), ...failureLines(answer.failed)].join("\n\n"))
})

/** Our own lines name a tool's arguments, which here are flags. Lines of web text start with `>` or `[`. */
const withFlagNames = (text: string): string =>
  text.replace(/^[^>[\n].*$/gm, (line) =>
    line.replace(/\b(?:max_tokens|request_id|offset)\b(?=[ .])/g, (name) => `--${name.replace("_", "-")}`),
  )

/** A tool, with its first argument as the operand and the others as flags. */
export const tool: Command = Effect.fnUntraced(function* (invocation, { terminal }) {
  const { name, operands, flags } = invocation
  const { tool: toolName, operand } = toolCommands[name as keyof typeof toolCommands]
  if (operand === "url" && operands.length > 1) return yield* mistake(`${name} takes one URL.`)

  const options: ToolOptions = {
    fresh: switchFlag(invocation, "fresh"),
    timeoutSeconds: yield* numberFlag(invocation, "timeout", 1, 3600),
    onProgress: ({ requestId, elapsedMs }) =>
      Effect.sync(() => terminal.err(`Research ${requestId} is running (${Math.round(elapsedMs / SECOND)} s)`)),
  }
  const { json: _json, config: _config, fresh: _fresh, timeout: _timeout, ...args } = flags
  const given = { ...args, [operand]: operand === "urls" ? operands : operands.join(" ") }
  const { answer, body } = yield* (yield* Tools).call(toolName, given, options)
  const isUnsettled = "status" in answer && answer.status === "running"
  return output(answer, () => withFlagNames(body), isUnsettled ? "charged when it ends" : undefined)
})
