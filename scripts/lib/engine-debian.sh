# shellcheck shell=bash
# Unpacks Debian's llama-server or whisper-server with its own libc. It needs no root, and leaves the system's apt alone.

# The first release with llama.cpp. By its name, not as "testing", which will move on to newer signing keys.
DEBIAN_SUITE=forky
DEBIAN_KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg

# apt itself reads both formats of sources. Before its first update it knows no labels, so suites must do.
debian_mirrors() {
  # shellcheck disable=SC2016  # apt's own placeholders
  {
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian'
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' 'Component: main' |
      awk -v suites="^($(os_release VERSION_CODENAME)|(old)*stable|testing|unstable|sid)$" '$2 ~ suites {print $1}'
  } | awk '!seen[$0]++'
}

# private_apt DIRECTORY ARGS: an apt that believes that nothing is installed.
private_apt() {
  local dir=$1
  shift
  apt-get -qq -c "$dir/apt.conf" -o "Dir::Etc::SourceList=$dir/sources.list" -o "Dir::Cache=$dir/cache" \
    -o "Dir::State::Lists=$dir/lists" -o "Dir::State::status=$dir/status" \
    -o "Dir::State::extended_states=$dir/extended_states" -o "Dir::Log=$dir" "$@"
}

download_debs() {
  local dir=$1 package=$2 mirror
  mkdir -p "$dir/lists/partial" "$dir/cache/archives/partial" "$dir/empty"
  : >"$dir/status"
  cat >"$dir/apt.conf" <<CONF
#clear APT::Default-Release;
#clear APT::Update;
#clear DPkg;
APT::Update::Error-Mode "any";
APT::Get::AllowUnauthenticated "false";
APT::Sandbox::User "$(id -un)";
Acquire::AllowInsecureRepositories "false";
Acquire::Languages "none";
Debug::NoLocking "true";
Dir::Etc::SourceParts "$dir/empty";
Dir::Etc::PreferencesParts "$dir/empty";
Dir::Etc::Preferences "$dir/empty/none";
CONF
  for mirror in $(debian_mirrors); do
    echo "deb [arch=$(dpkg --print-architecture) signed-by=$DEBIAN_KEYRING] $mirror $DEBIAN_SUITE main" \
      >"$dir/sources.list"
    private_apt "$dir" update || continue
    private_apt "$dir" autoclean # an interrupted run may have left older versions
    private_apt "$dir" install -y --download-only --no-install-recommends "$package" ||
      die "Could not download Debian's $package. $ENGINE_REMEDY"
    return
  done
  die "No mirror in apt's sources serves Debian $DEBIAN_SUITE with a good signature." \
    "Check the network, and that debian-archive-keyring is up to date. $ENGINE_REMEDY"
}

# unpack_debian_engine WORK PACKAGE PROGRAM: leaves WORK/new/bin/PROGRAM.
unpack_debian_engine() {
  local top=$1/new package=$2 program=$3 triplet loader deb
  case $(dpkg --print-architecture) in
    amd64) triplet=x86_64-linux-gnu loader=ld-linux-x86-64.so.2 ;;
    arm64) triplet=aarch64-linux-gnu loader=ld-linux-aarch64.so.1 ;;
    *) die "There is no ready $program for this CPU. Build ${package%-tools} and put its $program on PATH." ;;
  esac
  say "Getting $program from Debian $DEBIAN_SUITE into $CACHE/${1##*/}."
  download_debs "$1/apt" "$package"
  for deb in "$1"/apt/cache/archives/*.deb; do dpkg -x "$deb" "$top/debian"; done

  # ggml looks for its backends beside the running executable, which here is the loader.
  (cd "$top/debian/usr/lib/$triplet" && ln -sf ggml/backends*/libggml-cpu*.so .)
  mkdir "$top/bin"
  cat >"$top/bin/$program" <<WRAPPER
#!/bin/sh
self=\$(readlink -f "\$0")
usr=\${self%/bin/*}/debian/usr
lib=\$usr/lib/$triplet
exec "\$lib/$loader" --library-path "\$lib:\$lib/llama" "\$usr/bin/$program" "\$@"
WRAPPER
  chmod +x "$top/bin/$program"
}
