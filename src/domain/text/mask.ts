import { flatten, shorten } from "./clean.ts"
import vendorKeyPatterns from "./key-patterns.generated.json" with { type: "json" }

const anyOf = (flags: string, ...shapes: ReadonlyArray<RegExp>): RegExp =>
  new RegExp(shapes.map((shape) => shape.source).join("|"), flags)

// `{n,}` would overflow the stack on a run of megabytes, as `+` does not.
const KEY_SHAPES = anyOf(
  "g",
  ...vendorKeyPatterns.map((source) => new RegExp(source)),
  // The shapes below belong to no one vendor. This prefix also starts ordinary words, such as sk-learn.
  /(?<![A-Za-z])sk-(?=[\w-]{12}|[\w-]{0,9}\d{3})[\w-]+/,
  // A UUID.
  /[\dA-Fa-f]{8}(?:-[\dA-Fa-f]{4}){3}-[\dA-Fa-f]{12}/,
  // Forty characters of base64url. A slug has no capital in the middle of a word.
  /(?<![\w-])(?=[\w-]{0,38}[a-z\d][A-Z])[\w-]{40}(?![\w-])/,
  // Bare hex, or letters and digits. A long word or identifier has no digit.
  /(?<![A-Za-z\d])(?=[A-Za-z]*\d)[A-Za-z\d]{31}[A-Za-z\d]+/,
)

const URL_SECRETS = anyOf(
  "gi",
  // A password may hold a slash; a port is no password.
  /(?<=:\/\/)[^\s/?#:[]{0,64}:(?!\d+[/?#])\S{1,512}(?=@)/,
  /(?<=:\/\/)[^\s/?#]{1,512}(?=@)/,
  /(?<=^| )[\w.-]{1,64}:[^\s/@]{1,512}(?=@)/,
  /(?<=[?&][\w-]{0,24}(?:key|token|secret|password)=)[^\s&#]+/,
)

/** Hides the passwords and tokens in URLs. */
export const maskUrlSecrets = (text: string): string => text.replace(URL_SECRETS, "***")

/** Hides anything shaped like a vendor's key, and the secrets in URLs. */
export const maskKeys = (text: string): string => maskUrlSecrets(text).replace(KEY_SHAPES, "***")

/** A value that someone typed, made safe to show back in a message. */
export const quote = (text: string): string => `"${shorten(maskKeys(flatten(text.slice(0, 1_000))), 80)}"`
