# shellcheck shell=bash
# Downloads a SmolLM2 model's original weights and converts them to GGUF.

# provide_model NAME QUANTIZATION DOWNLOAD_SIZE: prints the model's path.
provide_model() {
  local model=$CACHE/models/$1-$2.gguf work=$CACHE/partial/$1
  [[ -f $model ]] || lock "$work.lock" "another download of $1"
  [[ -f $model ]] || make_model "$@" "$work" "$model" >&2
  echo "$model"
}

make_model() {
  local name=$1 quantization=$2 size=$3 work=$4 model=$5 hub=${HF_ENDPOINT:-https://huggingface.co} file status=0
  local from=${hub%/}/HuggingFaceTB/$name/resolve/main
  local remedy="Check the network and try again, or set HF_ENDPOINT to a mirror."
  need curl ca-certificates python3-venv
  mkdir -p "$work/source" "$CACHE/models"

  # All that can fail cheaply comes before the long download.
  say "Getting $name ($size), to convert it once into $model."
  for file in config.json tokenizer.json tokenizer_config.json; do
    download "$from/$file" "$work/source/$file" --silent || die "Could not download $from/$file. $remedy"
  done
  { python3 -m venv --clear "$work/venv" &&
    "$work/venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-cache-dir \
      --requirement scripts/requirements-convert.txt; } ||
    die "Could not install the converter's Python packages. Mend the error above and try again."
  download "$from/model.safetensors" "$work/source/model.safetensors" ||
    die "Could not download $from/model.safetensors; what has arrived is kept. $remedy"

  say "Converting $name to $quantization."
  "$work/venv/bin/python" scripts/convert_model.py --name "$name" --quantization "$quantization" \
    "$work/source" "$work/model.gguf" || status=$?
  if ((status == 3)); then
    rm -rf "$work"
    die "The download was unusable and has been deleted. $remedy"
  fi
  ((status == 0)) || die "Could not convert $name; the download is kept. Mend the error above and try again."
  mv "$work/model.gguf" "$model"
  rm -rf "$work"
}
