"""The other agents, each described once: its package, its settings for a local server, and its command.

Each keeps its own prompt and tools. What calls home, or asks the model for more work in the background, is
off, and no wait for a slow server times out. Start them only in the network of namespace.py.
"""

import json
import platform
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from . import node
from .agents import Call, Job, Launch, confined
from .errors import BenchError
from .node import Node
from .server import MODEL_NAME

# Told to every peer, even where the model has less: pi keeps 16,384 tokens in reserve, and would compact at
# every step.
WINDOW = 32768
REPLY_TOKENS = 4096
TIMEOUT_SECONDS = 3600

Json = dict[str, Any]


@dataclass(frozen=True)
class Peer(ABC):
    name: ClassVar[str]
    package: ClassVar[str]
    version: ClassVar[str]
    oldest_node: ClassVar[tuple[int, ...]]
    entry: ClassVar[str]  # the program itself, in the package, and not a launcher of it

    node: Node

    @abstractmethod
    def settings(self, job: Job) -> dict[str, Json]:
        """Its files, by their paths in HOME."""

    @abstractmethod
    def launch(self, job: Job) -> Launch:
        """One turn, with nothing around it."""

    @abstractmethod
    def read_call(self, path: Path) -> Call:
        """How a model asks it for a file."""

    @property
    def program(self) -> str:
        return str(self.node.install(self.name, self.package, self.version) / self.entry)

    def prepare(self) -> list[str]:
        if not Path(self.program).is_file():
            raise BenchError(
                f"{self.program} is missing: delete the {self.name}-{self.version} directory above it"
            )
        return [self.name, self.version]

    def configure(self, job: Job) -> None:
        for name, content in self.settings(job).items():
            (job.home / name).parent.mkdir(parents=True, exist_ok=True)
            (job.home / name).write_text(json.dumps(content), encoding="utf-8")

    def command(self, job: Job) -> list[str]:
        self.configure(job)
        launch = self.launch(job)
        return confined(["env", *map("=".join, launch.variables.items()), *launch.argv], job)


class Pi(Peer):
    name = "pi"
    package = "@mariozechner/pi-coding-agent"
    version = "0.73.1"
    oldest_node = (20, 6)
    entry = "dist/cli.js"

    def settings(self, job: Job) -> dict[str, Json]:
        model = {"id": MODEL_NAME, "contextWindow": WINDOW, "maxTokens": REPLY_TOKENS}
        provider = {"baseUrl": job.base_url, "api": "openai-completions", "apiKey": "x", "models": [model]}
        return {
            ".pi/agent/models.json": {"providers": {"local": provider}},
            ".pi/agent/settings.json": {"retry": {"provider": {"timeoutMs": TIMEOUT_SECONDS * 1000}}},
        }

    def launch(self, job: Job) -> Launch:
        flags = ["--provider", "local", "--model", MODEL_NAME, *job.if_continued("--continue")]
        return Launch(
            [str(self.node.program), self.program, *flags, "-p", job.task],
            {"PI_OFFLINE": "1", "PI_TELEMETRY": "0", "PI_SKIP_VERSION_CHECK": "1"},
        )

    def read_call(self, path: Path) -> Call:
        return Call("read", {"path": str(path)})


class Opencode(Peer):
    name = "opencode"
    package = "opencode-linux-" + ("arm64" if platform.machine() == "aarch64" else "x64")
    version = "1.19.5"
    oldest_node = (18,)  # for npm alone
    entry = "bin/opencode"

    def settings(self, job: Job) -> dict[str, Json]:
        waits = dict.fromkeys(("headerTimeout", "chunkTimeout"), TIMEOUT_SECONDS * 1000)
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": job.base_url, "apiKey": "x", **waits},
            "models": {MODEL_NAME: {"limit": {"context": WINDOW, "output": REPLY_TOKENS}}},
        }
        return {
            ".config/opencode/opencode.json": {
                "autoupdate": False,
                "share": "disabled",
                "model": f"local/{MODEL_NAME}",
                "enabled_providers": ["local"],
                "provider": {"local": provider},
            }
        }

    def launch(self, job: Job) -> Launch:
        off = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
        return Launch(
            [self.program, "run", *job.if_continued("--continue"), job.task],
            # It asks npm for its plugin library at each start, and would go on retrying.
            {f"OPENCODE_DISABLE_{name}": "1" for name in off} | {"npm_config_offline": "true"},
        )

    def read_call(self, path: Path) -> Call:
        return Call("read", {"filePath": str(path)})


class OpenClaw(Peer):
    name = "openclaw"
    package = "openclaw"
    version = "2026.9.6"
    oldest_node = (24, 16)
    entry = "openclaw.mjs"  # its first start finishes the install, and so must be able to write its package

    def settings(self, job: Job) -> dict[str, Json]:
        model = {"id": MODEL_NAME, "name": MODEL_NAME, "contextWindow": WINDOW, "maxTokens": REPLY_TOKENS}
        provider = {"baseUrl": job.base_url, "api": "openai-completions", "apiKey": "x", "models": [model]}
        defaults = {"model": {"primary": f"local/{MODEL_NAME}"}, "timeoutSeconds": TIMEOUT_SECONDS}
        return {
            ".openclaw/openclaw.json": {
                # These two as its `agent exec` has them for coding. That command cannot take a second turn.
                "agents": {"defaults": defaults | {"workspace": str(job.directory), "skipBootstrap": True}},
                "tools": {"profile": "coding"},
                "models": {
                    "providers": {"local": provider | {"timeoutSeconds": TIMEOUT_SECONDS}},
                    "catalogRefresh": {"enabled": False},
                },
                "update": {"checkOnStart": False},
                "telemetry": {"enabled": False},
                # Or its log lines would be on stdout, and be judged as part of the answer.
                "logging": {"file": str(job.home / "openclaw.log"), "consoleLevel": "warn"},
            }
        }

    def launch(self, job: Job) -> Launch:
        flags = ["--local", "--session-id", job.conversation, "--message", job.task]
        on = ("OPENCLAW_OFFLINE", "OPENCLAW_NO_AUTO_UPDATE", "OPENCLAW_NO_RESPAWN", "DO_NOT_TRACK")
        return Launch([str(self.node.program), self.program, "agent", *flags], dict.fromkeys(on, "1"))

    def read_call(self, path: Path) -> Call:
        return Call("read", {"path": str(path)})


class QwenCode(Peer):
    name = "qwen-code"
    package = "@qwen-code/qwen-code"
    version = "0.24.4"
    oldest_node = (22,)
    entry = "cli.js"

    def settings(self, job: Job) -> dict[str, Json]:
        limits = {
            "timeout": TIMEOUT_SECONDS * 1000,
            "streamIdleTimeoutMs": TIMEOUT_SECONDS * 1000,
            "contextWindowSize": WINDOW,
            "samplingParams": {"max_tokens": REPLY_TOKENS},
        }
        model = {"id": MODEL_NAME, "envKey": "LOCAL_KEY", "baseUrl": job.base_url, "generationConfig": limits}
        background = ("enableManagedAutoMemory", "enableManagedAutoDream", "enableAutoSkill")
        return {
            ".qwen/settings.json": {
                "modelProviders": {"openai": [model]},
                "security": {"auth": {"selectedType": "openai"}},
                "model": {"name": MODEL_NAME},
                "general": {"enableAutoUpdate": False},
                "privacy": {"usageStatisticsEnabled": False},
                "telemetry": {"enabled": False},
                "memory": dict.fromkeys(background, False),
            }
        }

    def launch(self, job: Job) -> Launch:
        flags = ["--yolo", *job.if_continued("--continue")]  # or it may neither write nor run a command
        return Launch(
            [str(self.node.program), "--expose-gc", self.program, *flags, "--prompt", job.task],
            {
                "LOCAL_KEY": "x",
                "QWEN_CODE_NO_RELAUNCH": "true",
                "QWEN_CODE_DISABLE_PRECONNECT": "1",
                "QWEN_STREAM_MAX_LIFETIME_MS": "0",
            },
        )

    def read_call(self, path: Path) -> Call:
        return Call("read_file", {"file_path": str(path)})


KINDS: dict[str, type[Peer]] = {kind.name: kind for kind in (Pi, Opencode, OpenClaw, QwenCode)}


def on_one_node(names: list[str], cache: Path) -> list[Peer]:
    shared = node.find(max(KINDS[name].oldest_node for name in names), cache)
    return [KINDS[name](shared) for name in names]
