"""SmolLM3-3B's own chat template, mended so that earlier tool calls show in the history.

With it the model runs in `native` mode, on the prompt that it was trained on. Its text must stay as
published: the model does far worse on a paraphrase.
"""

import http.client
import os
import urllib.request
from pathlib import Path

from . import fetching
from .errors import BenchError

PUBLISHED = "HuggingFaceTB/SmolLM3-3B/resolve/main/chat_template.jinja"
ANCHOR = '{{- content.lstrip("\\n") + "<|im_end|>\\n" -}}'
WITH_CALLS = r"""{{- content.lstrip("\n") -}}
{%- for call in message.tool_calls or [] -%}
  {{- '<tool_call>\n{"name": "' + call.function.name + '", "arguments": ' -}}
  {{- call.function.arguments if call.function.arguments is string else call.function.arguments | tojson -}}
  {{- '}\n</tool_call>' -}}
{%- endfor -%}
{{- "<|im_end|>\n" -}}"""


def template(cache: Path) -> Path:
    return fetching.cached(cache / "eval/smollm3-tools.jinja", lambda path: path.write_bytes(_mended()))


def _mended() -> bytes:
    hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    try:
        with urllib.request.urlopen(f"{hub}/{PUBLISHED}", timeout=60) as reply:
            published: str = reply.read().decode()
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise BenchError(
            f"cannot fetch SmolLM3's template ({error}): set HF_ENDPOINT to a mirror, or give --template"
        ) from error
    if published.count(ANCHOR) != 1:
        raise BenchError(f"SmolLM3's published template has changed: mend {__file__}")
    return published.replace(ANCHOR, WITH_CALLS).encode()
