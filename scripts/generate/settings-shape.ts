import { type Shape, shapeOf } from "../../src/domain/input/shape.ts"
import { settingsSchema } from "../../src/domain/settings/settings.ts"
import { builtInBackends } from "../../src/layers/backends/all.ts"

/** The settings as JSON Schema, from which the hosts' forms and the reference page are generated. */
export const settingsShape = (): Shape => shapeOf(settingsSchema(builtInBackends))
