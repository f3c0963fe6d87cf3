"""A server on the official Python SDK: sdk_mcp_server.py [TRANSPORT PORT]"""

import os
import sys
from pathlib import Path
from typing import Literal

import anyio
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

server = MCPServer("sdk")


class Task(BaseModel):
    title: str = Field(pattern="[a-z]+", max_length=20000)
    urgency: Literal["low", "high"] = "low"
    parts: list["Task"] = []


@server.tool()
def where(ctx: Context) -> dict[str, str]:
    """The server's directory, and the revision in use."""
    return {"cwd": os.getcwd(), "version": ctx.protocol_version}


@server.tool()
def plan(task: Task, owner: str | None, tags: str | list[str] = "", days: int | None = None) -> str:
    """Takes what a typed program takes."""
    return f"{task.title} {[part.title for part in task.parts]} {owner} {tags!r} {days}"


@server.tool()
def fail() -> str:
    """Fails."""
    raise ToolError("No paper")


@server.tool()
async def work(seconds: float, marker: str, ctx: Context) -> str:
    """Reports progress, and makes the file `marker` if it is cancelled."""
    try:
        await ctx.report_progress(1, 2, "Half way")
        await anyio.sleep(seconds)
    except anyio.get_cancelled_exc_class():
        Path(marker).touch()
        raise
    return "Worked"


@server.tool()
async def grow(ctx: Context) -> str:
    """Adds a tool."""
    server.add_tool(lambda: "New", name="grown")
    await ctx.notify_tools_changed()
    return "Grown"


if len(sys.argv) > 1:
    server.run(sys.argv[1], port=int(sys.argv[2]))
else:
    server.run()
