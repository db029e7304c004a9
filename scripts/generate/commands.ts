import { writeFileSync } from "node:fs"
import type { Shape } from "../../src/domain/input/shape.ts"
import { type BuiltInTool, toolsOf } from "../../src/layers/tools/all.ts"

const PLACEHOLDERS: Readonly<Record<string, string>> = { integer: "N", number: "N", array: "a,b", string: "TEXT" }

const flagOf = (name: string, { type, enum: choices, description }: Shape): object => ({
  value: choices ? "NAME" : PLACEHOLDERS[String(type)],
  help: [description, choices?.join(", ")].filter(Boolean).join(": ") || name.replaceAll("_", " "),
})

/** A tool's first argument is the command's operand, and the others are its flags. */
const commandOf = ({ name, description, parameters }: BuiltInTool): object => {
  const { properties = {}, required = [] } = parameters.jsonSchema()
  const [[operand, { type }] = ["", {}], ...others] = Object.entries(properties)
  const shown = type === "array" ? `${operand.replace(/s$/, "")}...` : operand
  return {
    tool: name,
    operand,
    operands: (operand === "" || required.includes(operand) ? shown : `[${shown}]`).toUpperCase(),
    // The rest is advice for a model, but a price is for people too.
    summary: description
      .split(/(?<=\.) /)
      .filter((sentence, index) => index === 0 || /\bcosts\b/i.test(sentence))
      .join(" ")
      .replace(/\.$/, ""),
    flags: Object.fromEntries(others.map(([each, shape]) => [each.replaceAll("_", "-"), flagOf(each, shape)])),
  }
}

/** The commands that run a tool, so that reading a command line loads nothing of the program. */
export const writeToolCommands = (): void => {
  const commands = Object.fromEntries(toolsOf("cli").map((tool) => [tool.name.replace("_", " "), commandOf(tool)]))
  writeFileSync(
    new URL("../../src/ui/terminal/tools.generated.json", import.meta.url),
    `${JSON.stringify(commands, undefined, 2)}\n`,
  )
}
