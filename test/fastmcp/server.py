"""A FastMCP server as people write them. With a transport as its argument, it prints its loopback port."""

import socket
import sys
from dataclasses import dataclass

import uvicorn
from fastmcp import Context, FastMCP
from fastmcp.exceptions import ToolError
from fastmcp.utilities.types import Image

mcp = FastMCP("notes", instructions="Keep notes short.")


@dataclass
class Person:
    name: str


@mcp.tool
def add(a: int, b: int = 1) -> int:
    """Adds two numbers."""
    return a + b


@mcp.tool
def badge(person: Person, tags: list[str] | None = None) -> dict:
    """Makes a badge with a 64-bit id."""
    return {"id": 9223372036854775001, "name": person.name, "tags": tags}


@mcp.tool
def picture(hex: str) -> Image:
    """Gives bytes back as an image."""
    return Image(data=bytes.fromhex(hex), format="png")


@mcp.tool
def fail() -> str:
    """Always fails."""
    raise ToolError("No such note")


@mcp.tool
async def interview(ctx: Context) -> str:
    """Uses all that a host offers."""
    await ctx.report_progress(1, 2, "Asking")
    await ctx.info("Interview begun")
    person = await ctx.elicit("Who are you?", response_type=Person)
    motto = await ctx.sample(f"A motto for {person.data.name}")
    roots = await ctx.list_roots()
    return f"{person.data.name}: {motto.text} ({roots[0].name})"


@mcp.resource("note://inbox")
def inbox() -> str:
    return "Buy oat milk"


@mcp.resource("note://by-id/{id}")
def note(id: str) -> str:
    return f"Note {id}"


@mcp.prompt
def tidy(style: str) -> str:
    return f"Tidy my notes, {style}."


if len(sys.argv) == 1:
    mcp.run()
else:
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    app = mcp.http_app(path="/mcp", transport=sys.argv[1])
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])
