"""Fake engines of every kind, and a plain client for a server that we started."""

import base64
import http.client
import json
import struct
import zlib

import pytest

from launching import gguf, launch_fixture  # noqa: F401


def png(rows):
    """From rows of grey values."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 0, 0, 0, 0)
    pixels = zlib.compress(b"".join(bytes([0, *row]) for row in rows))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


IMAGE = png([[128] * 64] * 64)


def with_image(text, image=IMAGE):
    url = "data:image/png;base64," + base64.b64encode(image).decode()
    return [{"type": "image_url", "image_url": {"url": url}}, {"type": "text", "text": text}]


def send(port, path, body=None, headers=None, timeout=30):
    """The response, with its body yet to be read. Closing it hangs up."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=timeout)
    content = json.dumps(body) if isinstance(body, dict) else body
    connection.request(
        "GET" if body is None else "POST", path, content, {"Connection": "close"} | (headers or {})
    )
    return connection.getresponse()


def chat(port, content="Hi", headers=None, timeout=30, **fields):
    body = {"messages": [{"role": "user", "content": content}]} | fields
    return send(port, "/v1/chat/completions", body, headers, timeout)


def answer_of(response):
    return json.load(response)["choices"][0]["message"]["content"]


def mlx_model(user, name, template="{{ tools }}", **config):
    user.write(f"{name}/model.safetensors", "weights")
    user.write(f"{name}/chat_template.jinja", template)
    return user.write(f"{name}/config.json", json.dumps(config)).parent


@pytest.fixture(name="engines")
def engines_fixture(launch):
    for program, kind in [
        ("llama-server", "llama"),
        ("mlx_lm.server", "mlx_lm"),
        ("mlx_vlm.server", "mlx_vlm"),
    ]:
        launch.install_fake(program, "fake_engine.py", kind)
    return launch


@pytest.fixture(name="router")
def router_fixture(engines, user):
    """Settings for a router, which is not started yet."""
    engines.seer = user.write("seer.gguf", gguf())
    user.write("mmproj-F16.gguf", gguf())
    engines.settings = {"backend": "router", "vision_model": str(engines.seer)}
    engines.configure(**engines.settings)
    return engines
