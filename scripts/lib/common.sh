# shellcheck shell=bash
# Messages, locks and downloads. Like every script here, it must work in macOS's bash 3.2.

# Tests point this at a made-up /etc, /dev, /sys and /usr.
SYSROOT=${LOCAL_AUTOMATA_SYSROOT:-}

say() { printf 'local-automata: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 1
}

have() { command -v "$1" >/dev/null; }

is_mac() { [[ $(uname -s) == Darwin ]]; }

# os_release KEY
os_release() { sed -n "s/^$1=//p" "$SYSROOT/etc/os-release" 2>/dev/null | tr -d "\"'"; }

# flock_9 [-n]: macOS has no flock program, but it has Perl.
flock_9() {
  if have flock; then
    flock "$@" 9
  else
    perl -e 'open(my $f, ">&=", 9) or die $!; exit !flock($f, @ARGV ? 6 : 2)' -- "$@"
  fi
}

# lock FILE HOLDER: held until this script ends. The kernel frees it, so a kill leaves no stale lock.
lock() {
  { mkdir -p "$(dirname "$1")" && : >>"$1"; } || die "Cannot write $1. Make its directory writable."
  exec 9>>"$1"
  flock_9 -n && return
  say "Waiting for $2 to finish."
  flock_9
}

# download URL FILE [CURL_FLAGS]: FILE appears only when whole, and a broken download resumes.
download() {
  local url=$1 file=$2 status=0
  shift 2
  [[ ! -f $file ]] || return 0
  local curl=(curl --fail --location --show-error --retry 3 --connect-timeout 30 --speed-limit 1 --speed-time 120)
  if [[ -t 2 ]]; then curl+=(--progress-bar); else curl+=(--silent); fi
  curl+=("$@" --output "$file.part" "$url")
  "${curl[@]}" --continue-at - || status=$?
  if ((status == 33)); then # this server cannot resume
    status=0
    "${curl[@]}" || status=$?
  fi
  ((status == 0)) || return "$status"
  mv "$file.part" "$file"
}
