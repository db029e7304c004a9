#!/bin/sh
# Runs a command in a network namespace with only loopback, so that no test or host can reach a real vendor.
set -eu
PATH="$PATH:/usr/sbin:/sbin"

fail() {
  echo "isolated.sh: $1" >&2
  exit 1
}

[ $# -gt 0 ] || fail "usage: isolated.sh COMMAND [ARGUMENT...]"
command -v unshare >/dev/null || fail "unshare is missing. This needs Linux, with util-linux."
command -v ip >/dev/null || fail "ip is missing. Install iproute2."
if [ "$(id -u)" = 0 ]; then flags=-n; else flags=-rn; fi
unshare "$flags" ip link set lo up ||
  fail "cannot create a network namespace. Run as root, or allow unprivileged user namespaces."

# Host homes and installs are large, and a killed test worker cannot remove its own.
TMPDIR=$(mktemp -d)
export TMPDIR
trap 'rm -rf "$TMPDIR"' EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

unshare "$flags" sh -c 'ip link set lo up && exec "$@"' sh "$@"
