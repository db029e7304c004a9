import { isBuiltin } from "node:module"
import type { Plugin } from "esbuild"

/** Each name is picked by a pure call, so that only those in use are left in the bundle. */
const asModule = (id: string): string =>
  [
    `const builtin = /* @__PURE__ */ process.getBuiltinModule("${id}")`,
    "const pick = (name) => builtin[name]",
    "export default builtin",
    ...Object.keys(process.getBuiltinModule(id) ?? {}).map(
      (name) => `const _${name} = /* @__PURE__ */ pick("${name}"); export { _${name} as ${name} }`,
    ),
  ].join("\n")

/**
 * Takes Node's own modules from `process.getBuiltinModule`. To import one evaluates all its lazy exports, and to
 * require one needs a `createRequire` in every chunk. Either costs milliseconds at each start.
 */
export const lazyBuiltins: Plugin = {
  name: "lazy-builtins",
  setup(build) {
    build.onResolve({ filter: /^[\w:/]+$/ }, ({ path, kind }) =>
      isBuiltin(path) && kind !== "dynamic-import" ? { path, namespace: kind } : undefined,
    )
    build.onLoad({ filter: /./, namespace: "import-statement" }, ({ path }) => ({ contents: asModule(path) }))
    build.onLoad({ filter: /./, namespace: "require-call" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule("${path}")`,
    }))
  },
}
