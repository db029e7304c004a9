declare module "html-encoding-sniffer" {
  export default function sniffEncoding(
    bytes: Uint8Array,
    options: {
      readonly xml?: boolean
      readonly transportLayerEncodingLabel?: string | undefined
      readonly defaultEncoding?: string
      readonly maxPrescanBytes?: number
    },
  ): string
}
