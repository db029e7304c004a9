import { styleText } from "node:util"

/** Where a command's text goes. Each call writes whole lines. */
export interface Terminal {
  readonly out: (text: string) => void
  readonly err: (text: string) => void
  /** Decides colour and width. */
  readonly stream: Screen
  /** The same, for `err`. */
  readonly errStream: Screen
}

interface Screen {
  readonly isTTY?: boolean
  readonly columns?: number
  readonly hasColors?: () => boolean
}

export const processTerminal: Terminal = {
  out: (text) => void process.stdout.write(`${text}\n`),
  err: (text) => void process.stderr.write(`${text}\n`),
  stream: process.stdout,
  errStream: process.stderr,
}

export type Style = "bold" | "dim" | "cyan" | "green" | "yellow" | "red"
export type Paint = (style: Style, text: string) => string

/** `hasColors` follows NO_COLOR and TERM, and only a terminal has it. */
export const paintFor = ({ stream }: Pick<Terminal, "stream">): Paint =>
  stream.isTTY && stream.hasColors?.()
    ? (style, text) => styleText(style, text, { validateStream: false })
    : (_, text) => text
