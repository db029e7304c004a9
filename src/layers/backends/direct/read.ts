import * as Effect from "effect/Effect"
import type { Answer, Call } from "../../../domain/backend/backend.ts"
import { refusal, type Refusal } from "../../../domain/backend/wire.ts"
import { PageUnavailable } from "../../../domain/errors.ts"
import type { Hit } from "../../../domain/results/results.ts"
import { readContent } from "./content.ts"
import { type DirectOptions, download } from "./download.ts"

/** GitHub's page for a file holds its text only in a script's data. */
const rawFileOf = ({ hostname, pathname }: URL): URL | undefined => {
  const [, repository, file] = /^(\/[^/]+\/[^/]+)\/blob(\/[^/]+\/.+)/.exec(pathname) ?? []
  const isFile = file !== undefined && /^(?:www\.)?github\.com$/.test(hostname)
  return isFile ? new URL(`https://raw.githubusercontent.com${repository}${file}`) : undefined
}

/** A site's failure is the page's, not ours. The dispatcher still hears of a site that cannot be reached. */
const asPageFailure = (refused: Refusal): Refusal => {
  if (refused.kind === "page-failed") return refused
  const { kind, detail, cure = "Check the URL and the network." } = refused
  const error = new PageUnavailable({ backend: "direct", detail, cure })
  return { ...refused, kind: kind === "unreachable" ? kind : "page-failed", error }
}

export const readPage = Effect.fnUntraced(function* (
  url: string,
  call: Call<DirectOptions>,
): Effect.fn.Return<Answer<Hit>, Refusal> {
  const raw = rawFileOf(new URL(url))
  const body = yield* download(raw ?? new URL(url), call)
  const content = yield* Effect.mapError(readContent(body), ({ message }) =>
    refusal("page-failed", { detail: message }),
  )
  return { value: { url: raw ? url : body.url, ...content } }
}, Effect.mapError(asPageFailure))
