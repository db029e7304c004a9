import type { Dialect } from "../../support/upstream/types.ts"
import { asked, isoTime, json, pageFor, plain, readSample } from "../../support/upstream/wire.ts"

export const dialect: Dialect = {
  understand: ({ method, target, body }) => {
    if (method === "POST" && target === "/") return asked("read", { urls: body.url })
    return method === "GET" && /^\/https?:/.test(target) ? asked("read", { urls: target.slice(1) }) : asked("unknown")
  },
  refuse: () => undefined,
  render(request, rows) {
    const page = pageFor(request, rows)
    const data = {
      title: page ? (page.title ?? "") : "Not found",
      url: request.urls[0],
      publishedTime: page && isoTime(page),
      warning: page ? undefined : "Target URL returned error 404: Not Found",
      content: page?.text ?? "There is nothing here.",
    }
    if (request.headers.accept?.includes("application/json")) return json({ code: 200, status: 20000, data })
    const parts = [
      `Title: ${data.title}`,
      `URL Source: ${data.url}`,
      data.publishedTime && `Published Time: ${data.publishedTime}`,
      data.warning && `Warning: ${data.warning}`,
      `Markdown Content:\n${data.content}`,
    ]
    return plain(parts.filter(Boolean).join("\n\n"))
  },
  throttle: () => readSample("jina/429-rate"),
}
