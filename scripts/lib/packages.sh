# shellcheck shell=bash
# Installs missing system packages with apt or Homebrew.

source scripts/lib/package-table.sh

# need PACKAGE...: on return they are all there; otherwise the script ends, with the remedy.
need() {
  local missing
  missing=$(missing_of "$@")
  [[ -n $missing ]] || return 0
  # shellcheck disable=SC2086  # package names hold no spaces
  if have apt-get; then
    apt_install $missing
  elif have brew; then
    brew_install $missing
  elif is_mac; then
    die "Packages are missing, and so is Homebrew. Install Homebrew, then type: brew install $(formulae_of $missing)"
  else
    die "Found neither apt nor Homebrew. Install your system's equal of these Debian packages: $missing"
  fi
  missing=$(missing_of "$@")
  [[ -z $missing ]] || die "Installed, but still not usable: $missing. Check that PATH holds the package" \
    "manager's programs ahead of older copies (Python must be 3.10 or later)."
}

missing_of() {
  local package missing=''
  for package; do is_present "$package" || missing="$missing $package"; done
  echo "${missing# }"
}

formulae_of() {
  local package formula formulae=''
  for package; do
    formula=$(formula_of "$package")
    [[ "$formulae " == *" $formula "* ]] || formulae="$formulae $formula"
  done
  echo "${formulae# }"
}

brew_install() {
  local formulae
  formulae=$(formulae_of "$@")
  say "Installing with Homebrew: $formulae"
  # shellcheck disable=SC2086
  brew install $formulae >&2 || die "Homebrew failed. Fix the error above, then type: brew install $formulae"
}

is_root() { [[ $(id -u) == 0 ]]; }

# sudo may ask for a password only where the user sees the question.
can_be_root() { is_root || { have sudo && { sudo -n true 2>/dev/null || [[ -t 2 ]]; }; }; }

apt_as_root() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 "$@")
  if is_root; then "${apt[@]}"; else sudo "${apt[@]}"; fi >&2
}

# Brings apt's lists up to date, once, where that can be done.
apt_refresh() {
  if [[ -n ${APT_IS_FRESH:-} ]] || ! have apt-get || ! can_be_root; then return; fi
  apt_as_root update || true # one dead third-party source must not stop the install
  APT_IS_FRESH=yes
}

apt_install() {
  local package names=()
  for package; do names+=("$(apt_name_of "$package")"); done
  set -- "${names[@]}"
  local remedy="apt-get update && apt-get install -y $*"
  if ! is_root; then
    if have sudo; then remedy="sudo sh -c '$remedy'"; else remedy="su -c '$remedy'"; fi
  fi
  can_be_root || die "Packages are missing, and installing them takes root. Type: $remedy"
  say "Installing with apt: $*"
  apt_refresh
  apt_as_root install -y --no-install-recommends "$@" ||
    die "apt could not install them. Fix the error above, then type: $remedy"
}

# apt_offers PACKAGE: by the lists as they stand.
apt_offers() { [[ $(LC_ALL=C apt-cache policy "$1" 2>/dev/null) == *'Candidate: '[0-9]* ]]; }
