import { isUtf8 } from "node:buffer"
import { legacyHookDecode } from "@exodus/bytes/encoding.js"
import sniffEncoding from "html-encoding-sniffer"

/** Decodes a body as the HTML standard says: by its byte order mark, then the header's charset, then its own markup. */
export const decodeText = (bytes: Uint8Array, charset: string | undefined, format: "html" | "text"): string =>
  legacyHookDecode(
    bytes,
    sniffEncoding(bytes, {
      transportLayerEncodingLabel: charset,
      // Browsers also obey a declaration that comes later than the standard's first kilobyte.
      maxPrescanBytes: format === "html" ? 64 * 1024 : 0,
      defaultEncoding: isUtf8(bytes) ? "UTF-8" : "windows-1252",
    }),
  )
