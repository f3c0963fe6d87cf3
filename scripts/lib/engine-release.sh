# shellcheck shell=bash
# Unpacks llama.cpp's own release for Linux.

RELEASES=${LOCAL_AUTOMATA_ENGINE_RELEASES:-https://github.com/ggml-org/llama.cpp/releases}

# unpack_release_engine WORK GPU_DRIVER: leaves WORK/new/bin/llama-server.
unpack_release_engine() {
  local work=$1 gpu=$2 flavour tag asset packages=(curl ca-certificates libgomp1)
  case $(uname -m) in
    x86_64) flavour=x64 ;;
    aarch64 | arm64) flavour=arm64 ;;
    *) die "There is no ready llama-server for this CPU. Build llama.cpp and put its llama-server on PATH." ;;
  esac
  if [[ -n $gpu ]]; then
    flavour=vulkan-$flavour
    packages+=(libvulkan1)
    [[ $gpu != mesa ]] || packages+=(mesa-vulkan-drivers)
  fi
  need "${packages[@]}"

  # The latest release holds no programs, only the name of the build that does.
  rm -f "$work"/tag*
  download "$RELEASES/latest/download/nightly-tag.txt" "$work/tag" --silent ||
    die "Could not ask $RELEASES for the latest llama.cpp. $ENGINE_REMEDY"
  tag=$(tr -d '[:space:]' <"$work/tag")
  [[ $tag =~ ^b[0-9]+$ ]] || die "$RELEASES did not name a build of llama.cpp. $ENGINE_REMEDY"

  asset=llama-$tag-bin-ubuntu-$flavour.tar.gz
  say "Getting $asset into $CACHE/engine."
  download "$RELEASES/download/$tag/$asset" "$work/$asset" || die "Could not download $asset. $ENGINE_REMEDY"
  mkdir "$work/new/bin"
  if ! tar -xzf "$work/$asset" -C "$work/new/bin" --strip-components=1 --no-same-owner; then
    rm "$work/$asset"
    die "Could not unpack $asset: it is damaged, or the disk is full. $ENGINE_REMEDY"
  fi
}
