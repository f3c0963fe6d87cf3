"""Stands in for llama-server --embeddings."""

import json
import os
import sys
import time
from pathlib import Path

from bench.memory_embedder import EmbeddingServer


def main(arguments):
    with open(Path.home() / "starts.jsonl", "a") as starts:
        print(json.dumps({"pid": os.getpid(), "arguments": arguments}), file=starts)
    with EmbeddingServer(lambda text: [len(text), 1], int(arguments[arguments.index("--port") + 1])):
        time.sleep(120)  # a test that fails leaves it behind no longer than this


if __name__ == "__main__":
    main(sys.argv[1:])
