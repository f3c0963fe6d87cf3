# shellcheck shell=bash
# Installs Piper into a Python environment of its own, and gets its voices.

# provide_piper DIRECTORY EXTRAS: prints the server's path. With the extra `ja`, open-jtalk-server lies beside it.
provide_piper() {
  local program=$CACHE/$1/bin/piper-server
  [[ -x $program ]] || lock "$CACHE/partial/$1.lock" "another install of Piper"
  [[ -x $program ]] || install_piper "$CACHE/$1" "$2" >&2
  echo "$program"
}

# An environment cannot be moved, so it is made in its place, and counts only once the wrapper is there.
install_piper() {
  local home=$1 requirement="piper-tts[$2]>=1.7,<2" output
  need ca-certificates python3-venv
  say "Installing Piper into $home."
  { python3 -m venv --clear "$home/venv" &&
    "$home/venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile "$requirement"; } ||
    die "Could not install $requirement. Fix the error above and try again."
  if ! output=$("$home/venv/bin/python" -I -m piper.http_server --help 2>&1); then
    printf '%s\n' "$output"
    die "The new Piper does not run on this system, for the reason above. Set another tts_engine."
  fi
  mkdir -p "$home/bin"
  if [[ $2 == *ja* ]]; then
    cp scripts/open_jtalk_server.py "$home"
    # shellcheck disable=SC2016  # for the wrapper to expand
    wrap_python "$home/bin/open-jtalk-server" '"$home/open_jtalk_server.py"'
  fi
  wrap_python "$home/bin/piper-server" '-m piper.http_server'
}

# wrap_python FILE ARGUMENTS: -I keeps Python from importing what lies in the current directory.
wrap_python() {
  cat >"$1.new" <<WRAPPER
#!/bin/sh
home=\${0%/bin/*}
exec "\$home/venv/bin/python" -I $2 "\$@"
WRAPPER
  chmod +x "$1.new"
  mv "$1.new" "$1"
}

# provide_voice NAME: prints the voice's path. Its settings go beside it.
provide_voice() {
  [[ $1 =~ ^([a-z]+)_([A-Z]+)-([^/-]+)-([a-z_]+)$ ]] ||
    die "There is no Piper voice '$1'. Their names are like en_US-ljspeech-medium."
  local parts=("${BASH_REMATCH[@]}") hub=${HF_ENDPOINT:-https://huggingface.co} file
  local from=${hub%/}/rhasspy/piper-voices/resolve/main/${parts[1]}/${parts[1]}_${parts[2]}/${parts[3]}/${parts[4]}
  local voice=$CACHE/models/$1.onnx work=$CACHE/partial/$1
  [[ -f $voice ]] || lock "$work.lock" "another download of $1"
  if [[ ! -f $voice ]]; then
    need curl ca-certificates
    say "Getting the voice $1 into $voice."
    mkdir -p "$work" "$CACHE/models"
    for file in "$1.onnx.json" "$1.onnx"; do
      download "$from/$file" "$work/$file" || die "Could not download $from/$file. Check the name. $HUB_REMEDY"
    done
    mv "$work/$1.onnx.json" "$work/$1.onnx" "$CACHE/models"
    rm -rf "$work"
  fi
  echo "$voice"
}
