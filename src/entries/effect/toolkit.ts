import * as Prompt from "effect/ai/Prompt"
import * as AiTool from "effect/ai/Tool"
import * as Toolkit from "effect/ai/Toolkit"
import * as Effect from "effect/Effect"
import type * as JsonSchema from "effect/JsonSchema"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { defaults } from "../../domain/settings/settings.ts"
import type { ToolNames } from "../../domain/settings/types.generated.ts"
import { layerAudit } from "../../layers/audit/audit.ts"
import { layerCalls } from "../../layers/calls.ts"
import { type BuiltInTool as Tool, toolsOf } from "../../layers/tools/all.ts"
import { layerTools } from "../../layers/tools/tools.ts"
import { Backends } from "../../services/Backends.ts"
import { Calls } from "../../services/Calls.ts"
import type { Reader } from "../../services/Reader.ts"
import type { Search } from "../../services/Search.ts"
import { Settings } from "../../services/Settings.ts"
import type { Tavily } from "../../services/Tavily.ts"
import { Tools } from "../../services/Tools.ts"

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

type WebName = ToolNames["web"]
type TavilyName = ToolNames["tavily"]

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

const layerUnaudited = Layer.provide(Layer.fresh(layerCalls), [
  Layer.succeed(Settings, { current: Effect.succeed(defaults) }),
  Layer.succeed(Backends, []),
  layerAudit(),
])

/** The program's own `Calls`, so that a call is audited under its tool's name. Mocked services come with none. */
const layerAnyCalls: Layer.Layer<Calls> = Layer.unwrap(
  Effect.map(
    Effect.serviceOption(Calls),
    Option.match({ onSome: (calls) => Layer.succeed(Calls, calls), onNone: () => layerUnaudited }),
  ),
)

/** `Needs` is the services that these tools call, which the list of all tools does not tell apart. */
const layerHandlers = <Names extends string, Needs>(
  toolkit: Toolkit.Toolkit<TextTools<Names>>,
  tools: ReadonlyArray<Tool>,
): Layer.Layer<AiTool.HandlersFor<TextTools<Names>>, never, Needs> =>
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
    .pipe(
      Layer.provide(
        layerTools(tools) as Layer.Layer<Tools, never, unknown> as Layer.Layer<Tools, never, Needs | Calls>,
      ),
      Layer.provide(layerAnyCalls),
      Layer.fresh,
    )

/** `web_search` and `web_read` for `effect/ai`. Arguments are read leniently, and the model is told of a failure. */
export const WebToolkit: Toolkit.Toolkit<TextTools<WebName>> = toolkitOf(webTools)

/** The handlers of `WebToolkit`. */
export const layerWebToolkit: Layer.Layer<
  AiTool.HandlersFor<TextTools<WebName>>,
  never,
  Search | Reader
> = layerHandlers(WebToolkit, webTools)

/** The Tavily tools for `effect/ai`. One `tavily_research` can cost 250 credits. */
export const TavilyToolkit: Toolkit.Toolkit<TextTools<TavilyName>> = toolkitOf(tavilyTools)

/** The handlers of `TavilyToolkit`. */
export const layerTavilyToolkit: Layer.Layer<AiTool.HandlersFor<TextTools<TavilyName>>, never, Tavily> = layerHandlers(
  TavilyToolkit,
  tavilyTools,
)
