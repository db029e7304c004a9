import { type Shape, shapeOf } from "../../domain/mend.ts"
import { settingsSchema } from "../../domain/settings.ts"
import { builtInBackends } from "../../layers/backends/all.ts"

/** The settings as JSON Schema, from which the hosts' forms and the reference page are generated. */
export const settingsShape = (): Shape => shapeOf(settingsSchema(builtInBackends))
