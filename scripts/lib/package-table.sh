# shellcheck shell=bash
# The system packages that the scripts may ask for, by their Debian names, and how to tell that each is there.

# shellcheck disable=SC2034  # for the scripts that source this
BUILD_PACKAGES=(g++ cmake ninja-build pkg-config libcurl4-openssl-dev libssl-dev libsqlite3-dev
  nlohmann-json3-dev libtomlplusplus-dev libcli11-dev libfmt-dev libutf8proc-dev libcctz-dev libboost-dev libstb-dev
  libexif-dev libjpeg-dev libyaml-cpp-dev libxml2-dev libqrencode-dev libsndfile1-dev libsoxr-dev nodejs npm ripgrep
  bubblewrap poppler-utils poppler-data curl ca-certificates)

# Debian 12's libboost-dev is 1.74, and the newer one has a name of its own.
apt_name_of() {
  if [[ $1 == libboost-dev && $(os_release VERSION_CODENAME) == bookworm ]]; then
    echo libboost1.81-dev
  else
    echo "$1"
  fi
}

formula_of() {
  case $1 in
    g++) echo gcc ;;
    ninja-build) echo ninja ;;
    pkg-config) echo pkgconf ;;
    libcurl4-openssl-dev) echo curl ;;
    libssl-dev) echo openssl@3 ;;
    libsqlite3-dev) echo sqlite ;;
    nlohmann-json3-dev) echo nlohmann-json ;;
    libtomlplusplus-dev) echo tomlplusplus ;;
    libcli11-dev) echo cli11 ;;
    libfmt-dev) echo fmt ;;
    libutf8proc-dev) echo utf8proc ;;
    libcctz-dev) echo cctz ;;
    libboost-dev) echo boost ;;
    libexif-dev) echo libexif ;;
    libjpeg-dev) echo jpeg-turbo ;;
    libyaml-cpp-dev) echo yaml-cpp ;;
    libxml2-dev) echo libxml2 ;;
    libqrencode-dev) echo qrencode ;;
    libsndfile1-dev) echo libsndfile ;;
    libsoxr-dev) echo libsoxr ;;
    nodejs | npm) echo node ;;
    poppler-utils) echo poppler ;;
    libgtest-dev | libgmock-dev) echo googletest ;;
    python3-venv) echo python ;;
    clang-format-19 | clang-tidy-19) echo llvm@19 ;;
    llama.cpp-tools) echo llama.cpp ;;
    whisper.cpp-tools) echo whisper-cpp ;;
    libgomp1) echo gcc ;;
    libvulkan1) echo vulkan-loader ;;
    mesa-vulkan-drivers) echo mesa ;;
    *) echo "$1" ;;
  esac
}

is_present() {
  case $1 in
    g++) have "${CXX:-g++}" || have c++ ;;
    ninja-build) have ninja ;;
    ripgrep) have rg ;;
    llama.cpp-tools) have llama-server ;;
    whisper.cpp-tools) have whisper-server ;;
    bubblewrap) have bwrap || is_mac ;; # macOS has Seatbelt
    libcurl4-openssl-dev) has_module libcurl 'libcurl4-*-dev' || is_mac ;; # in Apple's SDK
    libsqlite3-dev) has_module sqlite3 "$1" || is_mac ;;
    libssl-dev) has_module openssl "$1" ;;
    nlohmann-json3-dev) has_module nlohmann_json "$1" ;;
    libtomlplusplus-dev) has_module tomlplusplus "$1" ;;
    libcli11-dev) has_module CLI11 "$1" ;;
    libfmt-dev) has_module fmt "$1" ;;
    libutf8proc-dev) has_module libutf8proc "$1" ;;
    libcctz-dev) has_module cctz "$1" || any_exists "$SYSROOT"/usr{,/local}/include/cctz/time_zone.h ;;
    libboost-dev) has_boost ;;
    libstb-dev) has_module stb "$1" || ! have apt-get ;; # Homebrew has none; CMake fetches what it cannot find
    libexif-dev) has_module libexif "$1" ;;
    libjpeg-dev) has_module libjpeg "$1" ;;
    libyaml-cpp-dev) has_module yaml-cpp "$1" ;;
    libxml2-dev) has_module libxml-2.0 "$1" || is_mac ;;
    libqrencode-dev) has_module libqrencode "$1" ;;
    libsndfile1-dev) has_module sndfile "$1" ;;
    libsoxr-dev) has_module soxr "$1" ;;
    nodejs) have node ;;
    fonts-noto-cjk) [[ -n $(fc-list :lang=ja 2>/dev/null) ]] || is_mac ;;
    dpkg-dev) have dpkg-shlibdeps ;;
    man-db) have man ;;
    searx) have searx-run ;;
    poppler-utils) have pdftotext ;;
    poppler-data) any_exists "$SYSROOT"/usr{,/local}/share/poppler/cMap || ! have apt-get ;; # Homebrew's poppler has it
    libgtest-dev) has_module gtest "$1" ;;
    libgmock-dev) has_module gmock "$1" ;;
    libclang-rt*) has_module "$1" "$1" ;;
    libgomp1) has_shared_library libgomp.so.1 ;;
    libvulkan1) has_shared_library libvulkan.so.1 ;;
    mesa-vulkan-drivers) any_exists "$SYSROOT"/usr/share/vulkan/icd.d/{radeon,intel,nouveau,asahi}_icd*.json ;;
    ca-certificates)
      any_exists "${SSL_CERT_FILE:-}" "$SYSROOT"/etc/ssl/{certs/ca-certificates.crt,cert.pem,ca-bundle.pem} \
        "$SYSROOT/etc/pki/tls/certs/ca-bundle.crt"
      ;;
    python3-venv) python3 -c 'import ensurepip, sys, venv; sys.exit(sys.version_info < (3, 10))' 2>/dev/null ;;
    *) have "$1" ;;
  esac
}

# has_module PKG_CONFIG_NAME PACKAGE: the package manager is asked too, as pkg-config may itself be missing.
has_module() {
  pkg-config --exists "$1" 2>/dev/null && return
  if have dpkg-query; then
    [[ $(dpkg-query --show --showformat '${Status}\n' "$2" 2>/dev/null) == *'ok installed'* ]]
  else
    have brew && [[ -d $(brew --prefix)/opt/$(formula_of "$2") ]]
  fi
}

has_boost() {
  local prefix version
  for prefix in "$SYSROOT"/usr{,/local} "$SYSROOT/opt/homebrew" "${HOMEBREW_PREFIX:-$SYSROOT/usr}"; do
    version=$(sed -n 's/^#define BOOST_VERSION //p' "$prefix/include/boost/version.hpp" 2>/dev/null)
    ((${version:-0} < 108100)) || return 0
  done
  return 1
}

has_shared_library() { [[ $(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null) == *"$1 "* ]]; }

any_exists() {
  local path
  for path; do [[ ! -e $path ]] || return 0; done
  return 1
}
