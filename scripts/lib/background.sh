# shellcheck shell=bash
# Starts slow work before its stage, so that downloads, compiling and waiting overlap. The stage still does
# the work itself, which takes no time if the head start went well, and shows the error if it did not.

HEAD_STARTS=()
HEAD_START_PIDS=()

# head_start NAME COMMAND...
head_start() {
  local name=$1
  shift
  mkdir -p build
  set -m # a process group of its own, so that end_head_starts reaches its children
  "$@" </dev/null >"build/$name.log" 2>&1 &
  set +m
  HEAD_STARTS+=("$name")
  HEAD_START_PIDS+=("$!")
}

# catch_up NAME: waits for it, if it is running.
catch_up() {
  local at
  for ((at = 0; at < ${#HEAD_STARTS[@]}; at++)); do
    [[ ${HEAD_STARTS[at]} == "$1" ]] || continue
    ! kill -0 "${HEAD_START_PIDS[at]}" 2>/dev/null || say "Waiting for what build/$1.log shows."
    wait "${HEAD_START_PIDS[at]}" || true
    HEAD_STARTS[at]=''
  done
}

end_head_starts() {
  local at
  for ((at = 0; at < ${#HEAD_STARTS[@]}; at++)); do
    [[ -n ${HEAD_STARTS[at]} ]] || continue
    { kill -- "-${HEAD_START_PIDS[at]}" && wait "${HEAD_START_PIDS[at]}"; } 2>/dev/null || true
  done
}
