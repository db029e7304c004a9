import { styleText } from "node:util"

/** Where a command's text goes. Each call writes whole lines. */
export interface Terminal {
  readonly out: (text: string) => void
  readonly err: (text: string) => void
  /** Decides colour and width. */
  readonly stream: { readonly isTTY?: boolean; readonly columns?: number; readonly hasColors?: () => boolean }
}

export const processTerminal: Terminal = {
  out: (text) => void process.stdout.write(`${text}\n`),
  err: (text) => void process.stderr.write(`${text}\n`),
  stream: process.stdout,
}

export type Style = "bold" | "dim" | "cyan" | "green" | "yellow" | "red"
export type Paint = (style: Style, text: string) => string

/** `hasColors` follows NO_COLOR and TERM, and only a terminal has it. */
export const paintFor = ({ stream }: Terminal): Paint =>
  stream.isTTY && stream.hasColors?.()
    ? (style, text) => styleText(style, text, { validateStream: false })
    : (_, text) => text

export const dollars = (usd: number): string =>
  `$${usd.toFixed(usd >= 1 || usd === 0 ? 2 : 5).replace(/(\.\d\d\d*?)0+$/, "$1")}`

export const duration = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`)
