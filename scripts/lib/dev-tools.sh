# shellcheck shell=bash
# Installs what ./check needs beyond a build.

VENV=build/venv

install_dev_tools() {
  need "${BUILD_PACKAGES[@]}" git tmux ccache libgtest-dev libgmock-dev shellcheck python3-venv
  install_clang_tools
  (install_venv) # in a subshell, which frees the lock
}

# Sets CLANG_SUFFIX. Version 19 wherever it can be had, because versions format and warn differently.
install_clang_tools() {
  CLANG_SUFFIX=-19
  if have clang-format-19 && have clang-tidy-19; then return; fi
  if have apt-get; then
    if ! apt_offers clang-tidy-19 && ! apt_offers clang-tidy && can_be_root; then apt_as_root update || true; fi
    apt_offers clang-tidy-19 || CLANG_SUFFIX=''
  elif have brew; then
    CLANG_SUFFIX=''
    local llvm
    llvm=$(brew --prefix)/opt/llvm@19/bin # Homebrew keeps it off PATH
    [[ -d $llvm ]] || brew_install clang-tidy-19
    mkdir -p build/clang-tools # these alone: LLVM's compiler must not displace the system's
    ln -sf "$llvm"/{clang-format,clang-tidy,run-clang-tidy} build/clang-tools
    PATH=$PWD/build/clang-tools:$PATH
    return
  else
    CLANG_SUFFIX=''
  fi
  need "clang-format$CLANG_SUFFIX" "clang-tidy$CLANG_SUFFIX"
  [[ -n $CLANG_SUFFIX ]] || say "No version 19 of clang-format and clang-tidy here; the system's may judge differently."
}

install_venv() {
  local wanted
  wanted=$(cat requirements-dev.txt scripts/requirements-convert.txt)
  lock "$VENV.lock" "another ./check's install"
  if [[ -x $VENV/bin/python && -f $VENV/installed && $(<"$VENV/installed") == "$wanted" ]]; then return; fi
  say "Installing the Python tools into $VENV."
  { python3 -m venv --clear "$VENV" &&
    "$VENV/bin/python" -m pip install --quiet --disable-pip-version-check --requirement requirements-dev.txt; } ||
    die "Could not install requirements-dev.txt. Mend the error above and try again."
  printf '%s\n' "$wanted" >"$VENV/installed"
}
