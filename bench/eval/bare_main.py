"""The model with no agent: one request, which shows the file and the end of its test's output.

Usage, in the task's directory: python3 -m bench.eval.bare_main BASE_URL SOURCE TEST REQUEST
"""

import json
import sys
import urllib.request
from pathlib import Path

from . import splice, trial
from .server import MODEL_NAME

OUTPUT_CHARACTERS = 1500
REPLY_TOKENS = 1024
FENCES = {".py": "python", ".js": "javascript"}

PROMPT = """\
{request}

This is {name}:

```{fence}
{source}```

This is the end of the test's output:

```
{output}
```

Write the whole fixed {name} in one code block."""


def _test_output(test: str) -> str:
    done = trial.shell(test, Path.cwd())
    stopped = (
        f"\nThe test did not end, and was stopped after {trial.SECONDS} s." if done.status is None else ""
    )
    return (done.output + stopped).strip()[-OUTPUT_CHARACTERS:]


def _ask(base_url: str, prompt: str) -> str:
    messages = [{"role": "user", "content": prompt}]
    body = {"model": MODEL_NAME, "messages": messages, "temperature": 0.2, "max_tokens": REPLY_TOKENS}
    request = urllib.request.Request(
        f"{base_url}/chat/completions", json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    with urllib.request.urlopen(request) as reply:
        return json.load(reply)["choices"][0]["message"]["content"] or ""


def main(base_url: str, name: str, test: str, request: str) -> None:
    path = Path(name)
    source = path.read_text(encoding="utf-8")
    prompt = PROMPT.format(
        request=request, name=name, fence=FENCES[path.suffix], source=source, output=_test_output(test)
    )
    print(reply := _ask(base_url, prompt))
    if (code := splice.code_in(reply, path.stem)) is None:
        sys.exit(f"The reply does not define {path.stem}.")
    path.write_text(splice.merged(source, code), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
