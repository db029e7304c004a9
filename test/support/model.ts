// A scripted chat-completions model: it makes the tool calls that a test lists, and notes what the host showed it.
import { randomBytes } from "node:crypto"
import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { text } from "node:stream/consumers"
import type { Finished } from "./process.ts"

export interface ToolCall {
  readonly name: string
  readonly args: unknown
}

export interface ToolResult extends ToolCall {
  /** What the host showed the model. */
  readonly text: string
}

export interface OfferedTool {
  readonly name: string
  readonly description: string
  readonly parameters: unknown
}

/** The calls of one model reply. A function can build them from the results so far. */
export type Step = ToolCall | readonly ToolCall[] | ((results: readonly ToolResult[]) => ToolCall | readonly ToolCall[])

export interface Transcript {
  /** In the order of the calls. */
  readonly results: readonly ToolResult[]
  readonly tools: readonly OfferedTool[]
  readonly systemPrompt: string
}

export interface Turn extends Transcript, Finished {}

export interface Model {
  readonly url: string
  /** Scripts the next turn; one runs at a time. The function gives the transcript once the script has ended. */
  play(steps: readonly Step[]): () => Transcript | undefined
  /** Plays the script to a host's command, and throws its output if it ends before the script does. */
  turn(steps: readonly Step[], runHost: () => Promise<Finished>): Promise<Turn>
  close(): Promise<void>
}

interface Message {
  readonly role: string
  readonly tool_call_id?: string
  readonly content?: string | readonly { readonly text?: string }[] | null
}

interface ChatRequest {
  readonly messages?: readonly Message[]
  readonly tools?: readonly { readonly function: OfferedTool }[]
}

export const finalAnswer = "The script has ended."

const textOf = (message?: Message): string =>
  typeof message?.content === "string" ? message.content : (message?.content ?? []).map((part) => part.text).join("")

function stream(delta: object, finishReason: string): string {
  const events = [
    { choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
    {
      choices: [{ index: 0, delta: {}, finish_reason: finishReason }],
      usage: { prompt_tokens: 1, completion_tokens: 1 },
    },
  ]
  return `${events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("")}data: [DONE]\n\n`
}

const lastWords = stream({ content: finalAnswer }, "stop")

function performer(steps: readonly Step[], end: (transcript: Transcript) => void): (request: ChatRequest) => string {
  const remaining = [...steps]
  const results: ToolResult[] = []
  let awaited: (ToolCall & { readonly id: string })[] = []
  return ({ messages = [], tools = [] }) => {
    for (const { id, name, args } of awaited) {
      results.push({ name, args, text: textOf(messages.find((message) => message.tool_call_id === id)) })
    }
    const step = remaining.shift() ?? []
    const calls = [typeof step === "function" ? step(results) : step].flat()
    // Letters and digits only, since hosts rewrite other ids.
    awaited = calls.map((call) => ({ ...call, id: `call${randomBytes(6).toString("hex")}` }))
    if (awaited.length === 0) {
      const system = messages.filter(({ role }) => role === "system" || role === "developer")
      end({ results, tools: tools.map((tool) => tool.function), systemPrompt: system.map(textOf).join("\n") })
      return lastWords
    }
    const toolCalls = awaited.map(({ id, name, args }, index) => ({
      index,
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(args) },
    }))
    return stream({ tool_calls: toolCalls }, "tool_calls")
  }
}

export async function startModel(): Promise<Model> {
  let perform = (_request: ChatRequest): string => lastWords
  const server = createServer((request, response) => {
    if (!request.url?.endsWith("/chat/completions")) return void response.writeHead(404).end()
    text(request)
      .then((body) => {
        const chat = JSON.parse(body) as ChatRequest
        // A request with no tools is the host's own, such as for a session's title.
        const reply = chat.tools?.length ? perform(chat) : lastWords
        response.writeHead(200, { "content-type": "text/event-stream" }).end(reply)
      })
      .catch((error: unknown) => response.writeHead(400).end(`The script failed: ${String(error)}`))
  })
  await once(server.listen(0, "127.0.0.1"), "listening")

  function play(steps: readonly Step[]): () => Transcript | undefined {
    let transcript: Transcript | undefined
    perform = performer(steps, (whole) => (transcript = whole))
    return () => transcript
  }

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    play,
    async turn(steps, runHost) {
      const played = play(steps)
      const finished = await runHost()
      const transcript = played()
      if (transcript) return { ...transcript, ...finished }
      throw new Error(`The host ended before the script did:\n${finished.stdout}${finished.stderr}`)
    },
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve())
        server.closeAllConnections()
      }),
  }
}
