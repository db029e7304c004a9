import { flatten, shorten } from "./clean.ts"

const anyOf = (flags: string, ...shapes: ReadonlyArray<RegExp>): RegExp =>
  new RegExp(shapes.map((shape) => shape.source).join("|"), flags)

// `{n,}` would overflow the stack on a run of megabytes, as `+` does not.
const KEY_SHAPES = anyOf(
  "g",
  /(?:tvly|TVLY)-[\w-]+/,
  // These prefixes also start ordinary words: sk-learn, fc-barcelona, jina_reader.
  /(?<![A-Za-z])(?:sk|pplx)-(?=[\w-]{12}|[\w-]{0,9}\d{3})[\w-]+/,
  /(?<![A-Za-z])(?:fc-|jina_)(?=[\w-]{0,24}(?:[A-Za-z\d]{16}|\d{6}))[\w-]+/,
  /BSA[\w-]{15}[\w-]+/,
  // Exa's are UUIDs.
  /[\dA-Fa-f]{8}(?:-[\dA-Fa-f]{4}){3}-[\dA-Fa-f]{12}/,
  // Parallel's are forty characters of base64url. A slug has no capital in the middle of a word.
  /(?<![\w-])(?=[\w-]{0,38}[a-z\d][A-Z])[\w-]{40}(?![\w-])/,
  // Serper's are bare hex. A long word or identifier has no digit.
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
