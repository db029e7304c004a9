import * as Schema from "effect/Schema"

/** The part of JSON Schema that our Schemas generate. */
export interface Shape {
  readonly type?: string | ReadonlyArray<string>
  readonly description?: string
  readonly properties?: Readonly<Record<string, Shape>>
  readonly required?: ReadonlyArray<string>
  readonly items?: Shape
  readonly anyOf?: ReadonlyArray<Shape>
  readonly enum?: ReadonlyArray<string>
  readonly minimum?: number
  readonly maximum?: number
}

export const shapeOf = (schema: Schema.Top): Shape => Schema.toJsonSchemaDocument(schema).schema as Shape
