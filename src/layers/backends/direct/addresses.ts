import ipaddr from "ipaddr.js"

/**
 * `private` is inside some network. `stand-in` is what a proxy's own DNS hands out in place of the real address.
 * `closed` is any other that is not public, such as this machine's own, or the 0.0.0.0 of a name that DNS blocks.
 */
export type AddressKind = "public" | "private" | "stand-in" | "closed"

type Address = ipaddr.IPv4 | ipaddr.IPv6

const PRIVATE_RANGES = ["private", "loopback", "linkLocal", "carrierGradeNat", "uniqueLocal", "deprecatedSiteLocal"]
const STAND_INS = ["198.18.0.0/15", "2001:2::/48"]
const NAT64 = "64:ff9b::/96"
const GLOBAL_IPV6 = "2000::/3"
/** The other clouds keep their metadata in ranges that are not public anyway. */
const AZURE_PLATFORM = "168.63.129.16/32"

const isIn = (address: Address, network: string): boolean => {
  const [first, bits] = ipaddr.parseCIDR(network)
  return first.kind() === address.kind() && address.match(first, bits)
}

/** An IPv6 address that stands for an IPv4 one is judged as that. */
const unwrapped = (text: string): Address => {
  const address = ipaddr.process(text)
  return isIn(address, NAT64) ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address
}

export const kindOfAddress = (text: string, ownNetworks: ReadonlyArray<string>): AddressKind => {
  if (!ipaddr.isValid(text)) return "closed"
  const address = unwrapped(text)
  const isInAny = (networks: ReadonlyArray<string>): boolean => networks.some((network) => isIn(address, network))
  if (PRIVATE_RANGES.includes(address.range())) return "private"
  // A proxy that hands out stand-ins gives this machine an address among them.
  if (ownNetworks.some((own) => ipaddr.parseCIDR(own)[0].toString() === address.toString())) return "closed"
  if (isInAny(STAND_INS)) return "stand-in"
  const isGlobal = address.range() === "unicast" && (address.kind() === "ipv4" || isIn(address, GLOBAL_IPV6))
  return isGlobal && !isInAny([AZURE_PLATFORM, ...ownNetworks]) ? "public" : "closed"
}
