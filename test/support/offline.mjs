// Loaded into every test and every Node program that a test starts. `direct` opens whatever URL a test reads, so no
// name is looked up and no socket leaves this machine, even where the tests run with a network.
import dns from "node:dns"
import { isIP, Socket } from "node:net"

const isLocal = (host = "localhost") => /^(?:localhost|127\.[\d.]+|::1?|0\.0\.0\.0)$/.test(host)
const refused = (code) => Object.assign(new Error("The tests use no network."), { code })

const { lookup } = dns
dns.lookup = (host, ...rest) =>
  isLocal(host) || isIP(host) ? lookup(host, ...rest) : void setImmediate(rest.at(-1), refused("ENOTFOUND"))

const { lookup: promisedLookup } = dns.promises
dns.promises.lookup = (host, options) =>
  isLocal(host) ? promisedLookup(host, options) : Promise.reject(refused("ENOTFOUND"))

const { connect } = Socket.prototype
Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat()
  const host = first?.host ?? (typeof second === "string" ? second : "")
  if (!isIP(host) || isLocal(host)) return connect.apply(this, args)
  this.connecting = true
  setImmediate(() => this.destroy(refused("ENETUNREACH")))
  return this
}
