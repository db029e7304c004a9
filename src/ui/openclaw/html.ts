import type { Toned } from "../view/text.ts"

/** Markup that we wrote. Anything else that is put into a template is escaped. */
export class Html {
  readonly markup: string
  constructor(markup: string) {
    this.markup = markup
  }
}

type Content = Html | string | number | false | undefined | ReadonlyArray<Content>

const markupOf = (content: Content): string => {
  if (content instanceof Html) return content.markup
  if (typeof content === "object") return content.map(markupOf).join("")
  if (content === false || content === undefined) return ""
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
}

export const html = (strings: TemplateStringsArray, ...contents: ReadonlyArray<Content>): Html =>
  new Html(strings.map((text, index) => text + markupOf(contents[index])).join(""))

export const badge = ({ tone, text }: Toned): Html => html`<span class="badge ${tone}">${text}</span>`

export const swatch = (colour: string): Html =>
  html`<svg class="swatch" aria-hidden="true"><rect width="8" height="8" rx="2" fill="${colour}" /></svg>`
