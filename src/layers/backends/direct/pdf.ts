import { Worker } from "node:worker_threads"
import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"
import { contentLimits } from "../../../domain/pages/content-limits.ts"
import type { PdfReply, PdfText } from "./pdf-worker.ts"
import { UnreadableContent } from "./unreadable.ts"

// The bundle has one copy of the worker, above the folders of chunks.
const WORKER = new URL(import.meta.url.endsWith(".ts") ? "./pdf-worker.ts" : "../pdf-worker.js", import.meta.url)

/** One PDF at a time, so that the limit on memory holds for them all. */
const turn = Semaphore.makeUnsafe(1)

const startWorker = (bytes: Uint8Array): Worker =>
  new Worker(WORKER, {
    workerData: bytes,
    resourceLimits: { maxOldGenerationSizeMb: contentLimits.pdfMegabytes },
    env: {},
    execArgv: [],
    // These keep what it prints out of the host's own streams.
    stdout: true,
    stderr: true,
  })

const replyOf = (worker: Worker): Effect.Effect<PdfReply | UnreadableContent["reason"]> =>
  Effect.callback((resume) => {
    const end = (reply: PdfReply | UnreadableContent["reason"]): void => resume(Effect.succeed(reply))
    // A thread's own limit leaves out buffers, which is where a PDF's streams are inflated.
    const ceiling = process.memoryUsage.rss() + contentLimits.pdfMegabytes * 2 ** 20
    const watch = setInterval(() => process.memoryUsage.rss() > ceiling && end("pdf-too-large"), 20)
    worker.on("message", end)
    worker.on("error", (error: NodeJS.ErrnoException) =>
      end(error.code === "ERR_WORKER_OUT_OF_MEMORY" ? "pdf-too-large" : "pdf-reader-failed"),
    )
    worker.on("exit", () => {
      clearInterval(watch)
      end("pdf-damaged")
    })
  })

/** A PDF's text. PDF.js sets globals and cannot be interrupted, so it runs in a thread that ends with the read. */
export const readPdf = (bytes: Uint8Array): Effect.Effect<PdfText, UnreadableContent> =>
  Effect.acquireUseRelease(
    Effect.try({ try: () => startWorker(bytes), catch: () => new UnreadableContent({ reason: "pdf-reader-failed" }) }),
    replyOf,
    (worker) => Effect.promise(() => worker.terminate()),
  ).pipe(
    Effect.flatMap((reply) =>
      typeof reply === "string" ? Effect.fail(new UnreadableContent({ reason: reply })) : Effect.succeed(reply),
    ),
    turn.withPermits(1),
  )
