"""Rows in the form of HumanEvalPack's, whose own data is not in this project."""

import json
from pathlib import Path

PYTHON = {
    "entry_point": "double",
    "declaration": "import operator\n\n\ndef add(a, b):\n    return operator.add(a, b)\n\n\ndef double(n):\n",
    "buggy_solution": "    return add(n, 2)\n",
    "canonical_solution": "    return add(n, n)\n",
    "test": "\n\ndef check(double):\n    assert double(3) == add(3, 3)\n\ncheck(double)",
}
JAVASCRIPT = {
    "entry_point": "double",
    "declaration": "\nconst add = (a, b) => {\n  return a + b\n}\n\nconst double = (n) => {\n",
    "buggy_solution": "  return add(n, 2)\n}\n\n",
    "canonical_solution": "  return add(n, n)\n}\n\n",
    "test": "const testDouble = () => {\n  console.assert(double(3) === add(3, 3))\n}\n\ntestDouble()\n",
}


def write_pack(directory: Path, count: int = 4) -> Path:
    for name, row in (("python.jsonl", PYTHON), ("js.jsonl", JAVASCRIPT)):
        lines = [json.dumps(row | {"task_id": f"Language/{number}"}) + "\n" for number in range(count)]
        (directory / name).write_text("".join(lines))
    return directory
