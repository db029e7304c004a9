import { writeFileSync } from "node:fs"
import ts from "typescript"

const isOurs = (symbol: ts.Symbol): boolean =>
  symbol.declarations?.every((node) => !node.getSourceFile().fileName.includes("/node_modules/")) ?? true

const indented = (lines: ReadonlyArray<string>): string => `{\n${lines.join("\n").replace(/^/gm, "  ")}\n}`

/**
 * Writes an entry's declarations with every type worked out, so that the file imports nothing. Many of our types are
 * derived from Schemas, and a bundled declaration file would need `effect` to derive them again.
 */
export const writePlainTypes = (entry: string, path: string, banner: string): void => {
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile)
  const program = ts.createProgram([entry], ts.parseJsonConfigFileContent(config, ts.sys, ".").options)
  const checker = program.getTypeChecker()
  /** The types that get a declaration of their own. It grows while they are written. */
  const names = new Map<ts.Type, string>()

  const commentOf = (symbol: ts.Symbol): string => {
    const text = ts.displayPartsToString(symbol.getDocumentationComment(checker))
    return text && `/** ${text.replaceAll("\n", "\n * ")} */\n`
  }

  const reference = (type: ts.Type): string => {
    const symbol = type.aliasSymbol ?? (type.isClassOrInterface() ? type.symbol : undefined)
    const isNamed = symbol && isOurs(symbol) && !type.aliasTypeArguments && ![...names.values()].includes(symbol.name)
    if (isNamed && !names.has(type)) names.set(type, symbol.name)
    return names.get(type) ?? definition(type)
  }

  const member = (symbol: ts.Symbol): string => {
    const name = checker.symbolToString(symbol) + (symbol.flags & ts.SymbolFlags.Optional ? "?" : "")
    return `${commentOf(symbol)}readonly ${name}: ${reference(checker.getTypeOfSymbol(symbol))}`
  }

  const definition = (type: ts.Type): string => {
    if (type.flags & ts.TypeFlags.Boolean) return "boolean"
    if (type.isUnion()) return `(${type.types.map(reference).join(" | ").replace("false | true", "boolean")})`
    if (type.isIntersection()) return type.types.map(reference).join(" & ")
    if (!(type.flags & ts.TypeFlags.Object)) return checker.typeToString(type)
    if (type.symbol?.flags & ts.SymbolFlags.Interface && !isOurs(type.symbol)) {
      if (type.symbol.declarations?.some((node) => node.getSourceFile().fileName.includes("/node_modules/effect/")))
        throw new Error(`${entry} exposes Effect's ${type.symbol.name}.`)
      const given = type.isClassOrInterface() ? [] : checker.getTypeArguments(type as ts.TypeReference).slice(0, 1)
      return type.symbol.name + given.map((each) => `<${reference(each)}>`).join("")
    }
    const [signature] = type.getCallSignatures()
    if (signature !== undefined) {
      const parameters = signature.parameters.map((each) => {
        const node = each.valueDeclaration as ts.ParameterDeclaration
        const name = ts.isIdentifier(node.name) ? each.name : "options"
        return `${name}${checker.isOptionalParameter(node) ? "?" : ""}: ${reference(checker.getTypeOfSymbol(each))}`
      })
      return `((${parameters.join(", ")}) => ${reference(signature.getReturnType())})`
    }
    const members = [
      ...type.getProperties().map(member),
      ...checker.getIndexInfosOfType(type).map((index) => `readonly [key: string]: ${reference(index.type)}`),
    ]
    return members.length === 0 ? "{}" : indented(members)
  }

  const module = checker.getSymbolAtLocation(program.getSourceFile(entry) as ts.SourceFile) as ts.Symbol
  const exported = checker
    .getExportsOfModule(module)
    .map((symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol))
  const types = new Map(
    exported.flatMap((symbol) =>
      symbol.flags & ts.SymbolFlags.Type ? [[checker.getDeclaredTypeOfSymbol(symbol), symbol] as const] : [],
    ),
  )
  for (const [type, { name }] of types) names.set(type, name)

  const declarations = exported
    .filter((symbol) => !(symbol.flags & ts.SymbolFlags.Type))
    .map(
      (symbol) =>
        `${commentOf(symbol)}export declare const ${symbol.name}: ${definition(checker.getTypeOfSymbol(symbol))}`,
    )
  for (const [type, name] of names) {
    const symbol = types.get(type)
    declarations.push(`${symbol ? `${commentOf(symbol)}export ` : ""}type ${name} = ${definition(type)}`)
  }
  // Without `export {}`, a declaration file exports everything that it declares.
  writeFileSync(path, `${[banner, ...declarations, "export {}"].join("\n\n")}\n`)
}
