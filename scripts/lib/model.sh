# shellcheck shell=bash
# Downloads a small model's original weights, and converts them to GGUF.

HUB_REMEDY="Check the network and try again, or set HF_ENDPOINT to a mirror."

# fetch_files NAME DIRECTORY FILE...
fetch_files() {
  local hub=${HF_ENDPOINT:-https://huggingface.co} directory=$2 file quiet
  local owner=sentence-transformers
  [[ $1 != Smol* ]] || owner=HuggingFaceTB
  [[ $1 != whisper-* ]] || owner=openai
  local from=${hub%/}/$owner/$1/resolve/main
  shift 2
  mkdir -p "$directory"
  for file; do
    quiet=--silent
    [[ $file == *.json || $file == *.jinja ]] || quiet=''
    download "$from/$file" "$directory/$file" $quiet ||
      die "Could not download $from/$file; what has arrived is kept. $HUB_REMEDY"
  done
}

# provide_weights NAME DOWNLOAD_SIZE: prints the path of a directory that MLX can read as it is.
provide_weights() {
  local directory=$CACHE/models/$1 work=$CACHE/partial/$1-weights
  [[ -d $directory ]] || lock "$work.lock" "another download of $1"
  if [[ ! -d $directory ]]; then
    need curl ca-certificates
    say "Getting $1 ($2) into $directory."
    fetch_files "$1" "$work" config.json tokenizer.json tokenizer_config.json model.safetensors
    mkdir -p "$CACHE/models"
    mv "$work" "$directory"
  fi
  echo "$directory"
}

# provide_model NAME QUANTIZATION DOWNLOAD_SIZE: prints the model's path. A projector goes beside it.
provide_model() {
  local model=$CACHE/models/$1-$2.gguf work=$CACHE/partial/$1
  [[ -f $model ]] || lock "$work.lock" "another download of $1"
  [[ -f $model ]] || make_model "$@" "$work" "$model" >&2
  echo "$model"
}

make_model() {
  local name=$1 quantization=$2 size=$3 work=$4 model=$5 projector='' status=0 weights=(model.safetensors)
  local converter=scripts/convert_embedding_model.py
  [[ $name != Smol* ]] || converter=scripts/convert_model.py
  [[ $name != whisper-* ]] || converter=scripts/convert_whisper.py
  need curl ca-certificates python3-venv
  mkdir -p "$CACHE/models"

  # All that can fail cheaply comes before the long download.
  say "Getting $name ($size), to convert it once into $model."
  fetch_files "$name" "$work/source" config.json tokenizer.json tokenizer_config.json
  if [[ $name == SmolVLM* ]]; then
    projector=mmproj-$name-F16.gguf
    fetch_files "$name" "$work/source" preprocessor_config.json
  elif [[ $name == SmolLM3-3B ]]; then
    weights=(model-0000{1,2}-of-00002.safetensors)
    fetch_files "$name" "$work/source" model.safetensors.index.json chat_template.jinja
  fi
  { python3 -m venv --clear "$work/venv" &&
    "$work/venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-cache-dir \
      --requirement scripts/requirements-convert.txt; } ||
    die "Could not install the converter's Python packages. Fix the error above and try again."
  fetch_files "$name" "$work/source" "${weights[@]}"

  say "Converting $name to $quantization."
  "$work/venv/bin/python" "$converter" --name "$name" --quantization "$quantization" \
    "$work/source" "$work/model.gguf" ${projector:+--projector "$work/$projector"} || status=$?
  if ((status == 3)); then
    rm -rf "$work"
    die "The download was unusable and has been deleted. $HUB_REMEDY"
  fi
  ((status == 0)) || die "Could not convert $name; the download is kept. Fix the error above and try again."
  [[ -z $projector ]] || mv "$work/$projector" "$CACHE/models"
  mv "$work/model.gguf" "$model"
  rm -rf "$work"
}
