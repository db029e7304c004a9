// Small manuals, written for the tests, in the shapes that converters give.

/** Options that match no query of the tests, each a term with a definition. */
export const otherOptions = (count: number, label = "opt"): string =>
  Array.from(
    { length: count },
    (_, n) => `\\--${label}${n}\n\nChanges knob ${label}${n} of the engine. Turn it slowly, and listen for rattles.`,
  ).join("\n\n")

export const menu = (count: number, target = "https://docs.example/other"): string =>
  Array.from({ length: count }, (_, n) => `*   [Chapter number ${n}](${target}${n})`).join("\n")

export const API_URL = "https://docs.example/api.html"

/** A reference page of about 60,000 tokens: menus, then three groups of eighty functions. */
export const apiPage = [
  "# Example docs",
  menu(200),
  `## Files[#](${API_URL}#files)`,
  "The files module reads and writes what is on disk, in the manner of the usual system calls. It is always there.",
  ...["async", "callback", "sync"].flatMap((group) => [
    `### The ${group} API[#](${API_URL}#${group}-api)`,
    `Functions of the ${group} kind are listed here, each with its options.`,
    ...Array.from({ length: 80 }, (_, n) =>
      [
        `#### \`${group}.step${n}(path[, options])\`[#](${API_URL}#${group}step${n}path-options)`,
        `Takes a step of ${n * 7 + group.length} blocks. See [the guide](https://docs.example/guide) and [Files](${API_URL}#files).`,
        Array.from({ length: 14 }, (_, line) => `Remark ${line} on this call holds on every platform we know.`).join(
          " ",
        ),
      ].join("\n\n"),
    ),
  ]),
].join("\n\n")
