import * as Prompt from "effect/ai/Prompt"
import * as AiTool from "effect/ai/Tool"
import * as Toolkit from "effect/ai/Toolkit"
import * as Effect from "effect/Effect"
import type * as JsonSchema from "effect/JsonSchema"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { type BuiltInTool as Tool, toolsOf } from "../../layers/tools/all.ts"
import { layerTools } from "../../layers/tools/tools.ts"
import { Tools } from "../../services/Tools.ts"
import type { Searchlayer } from "./layer.ts"

/** Takes any JSON, and answers in text. A failure is text too, and goes back to the model. */
type TextTool<Name extends string> = AiTool.Tool<
  Name,
  {
    readonly parameters: typeof Schema.Unknown
    readonly success: typeof Schema.String
    readonly failure: typeof Schema.String
    readonly failureMode: "return"
  },
  never,
  "server"
>
type TextTools<Names extends string> = { readonly [Name in Names]: TextTool<Name> }

type WebName = "web_search" | "web_read"
type TavilyName = `tavily_${"search" | "extract" | "crawl" | "map" | "research"}`

const webTools = toolsOf("library").filter(({ vendor }) => vendor === undefined)
const tavilyTools = toolsOf("library").filter(({ vendor }) => vendor === "tavily")

// Given a JSON Schema, Effect passes a model's arguments on as they are, so that we can coerce them.
const toAiTool = (tool: Tool): AiTool.Any =>
  AiTool.dynamic(tool.name, {
    description: tool.description,
    parameters: tool.parameters.jsonSchema() as JsonSchema.JsonSchema,
    success: Schema.String,
    failure: Schema.String,
    failureMode: "return",
    // Or the text would be sent as a JSON string, with its line ends escaped.
    toModelOutput: (text: string) => [Prompt.makePart("text", { text })],
  })
    // A provider's strict mode refuses optional arguments.
    .annotate(AiTool.Strict, false)
    .annotate(AiTool.Destructive, false)
    .annotate(AiTool.Readonly, tool.readOnly)

const toolkitOf = <Names extends string>(tools: ReadonlyArray<Tool>): Toolkit.Toolkit<TextTools<Names>> =>
  Toolkit.make(...tools.map(toAiTool)) as Toolkit.Any as Toolkit.Toolkit<TextTools<Names>>

const layerHandlers = <Names extends string>(
  toolkit: Toolkit.Toolkit<TextTools<Names>>,
  tools: ReadonlyArray<Tool>,
): Layer.Layer<AiTool.HandlersFor<TextTools<Names>>, never, Searchlayer> =>
  toolkit
    .toLayer(
      Effect.map(Tools, ({ call }) => {
        const handlerOf =
          (tool: Tool) =>
          (args: unknown): Effect.Effect<string, string> =>
            Effect.mapBoth(call(tool.name, args), {
              onSuccess: ({ text }) => text,
              onFailure: ({ message }) => message,
            })
        const handlers = Object.fromEntries(tools.map((tool) => [tool.name, handlerOf(tool)]))
        return handlers as unknown as Toolkit.HandlersFrom<TextTools<Names>>
      }),
    )
    .pipe(Layer.provide(layerTools(tools)))

/** `web_search` and `web_read` for `effect/ai`. Arguments are read leniently, and the model is told of a failure. */
export const WebToolkit: Toolkit.Toolkit<TextTools<WebName>> = toolkitOf(webTools)

/** The handlers of `WebToolkit`. */
export const layerWebToolkit: Layer.Layer<AiTool.HandlersFor<TextTools<WebName>>, never, Searchlayer> = layerHandlers(
  WebToolkit,
  webTools,
)

/** The five Tavily tools for `effect/ai`. One `tavily_research` can cost 250 credits. */
export const TavilyToolkit: Toolkit.Toolkit<TextTools<TavilyName>> = toolkitOf(tavilyTools)

/** The handlers of `TavilyToolkit`. */
export const layerTavilyToolkit: Layer.Layer<
  AiTool.HandlersFor<TextTools<TavilyName>>,
  never,
  Searchlayer
> = layerHandlers(TavilyToolkit, tavilyTools)
