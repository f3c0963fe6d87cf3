# shellcheck shell=bash
# Installs one of MLX's servers into a Python environment of its own.

# provide_mlx DIRECTORY PROGRAM REQUIREMENT: prints the program's path.
provide_mlx() {
  local program=$CACHE/$1/bin/$2
  ! command -v "$2" || return 0
  [[ -x $program ]] || lock "$CACHE/partial/$1.lock" "another install of $2"
  [[ -x $program ]] || install_mlx "$CACHE/$1" "$2" "$3" >&2
  echo "$program"
}

# An environment cannot be moved, so it is made in its place, and counts only once the link is there.
install_mlx() {
  local home=$1 program=$2 requirements=("$3") output
  is_mac || requirements+=('mlx[cpu]')
  need ca-certificates python3-venv
  say "Installing $program into $home."
  { python3 -m venv --clear "$home/venv" &&
    "$home/venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile "${requirements[@]}"; } ||
    die "Could not install ${requirements[*]}. Fix the error above and try again, or use the backend llama-cpp."
  if ! output=$("$home/venv/bin/$program" --help 2>&1); then
    printf '%s\n' "$output"
    die "The new $program does not run on this system, for the reason above. Use the backend llama-cpp."
  fi
  mkdir -p "$home/bin"
  ln -sf "../venv/bin/$program" "$home/bin/$program"
}
