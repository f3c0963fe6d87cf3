"""Puts the code of a reply into a Python or JavaScript file, whether it is the whole file or one function."""

import re
import textwrap

# A fence that is never closed ends with the reply.
BLOCK = re.compile(r"^[ \t]*```[^\n]*\n(.*?)(?:^[ \t]*```|\Z)", re.MULTILINE | re.DOTALL)
# The start of a top-level part. What it captures stands for the part: the name defined, or else the line.
PART = re.compile(
    r"^(?:(?:def|class|function|const|let|var) (\w+)|([A-Z_]+) =|((?:import |from |module\.exports).*))",
    re.MULTILINE,
)


def code_in(reply: str, function: str) -> str | None:
    """The last block that defines the function: an earlier one may quote the bug, a later one show a use."""
    blocks = [textwrap.dedent(block) for block in BLOCK.findall(reply)] or [reply]
    return next((block for block in reversed(blocks) if function in _parts(block)), None)


def merged(source: str, code: str) -> str:
    """The code, with the imports, declarations and exports of the source that it leaves out."""
    written = _parts(code)
    missing = [text for key, text in _parts(source).items() if key not in written]
    exports = [text for text in missing if text.startswith("module.exports")]
    before = [text for text in missing if text not in exports]
    return "\n\n".join([*before, code.strip(), *exports]) + "\n"


def _parts(text: str) -> dict[str, str]:
    starts = list(PART.finditer(text))
    ends = [*(match.start() for match in starts[1:]), len(text)]
    return {
        match[1] or match[2] or match[3].rstrip("; "): text[match.start() : end].strip()
        for match, end in zip(starts, ends, strict=False)
    }
