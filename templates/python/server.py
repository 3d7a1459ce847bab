# Save this file and Patchbay restarts the server. Log to stderr: stdout carries the protocol.
from typing import Annotated

from fastmcp import FastMCP

mcp = FastMCP("my-server")


# A tool is called by Claude, who finds and chooses it by its docstring.
@mcp.tool(annotations={"readOnlyHint": True})
def count_words(text: Annotated[str, "The text to measure."]) -> str:
    """Counts the words in a text. Use it when a length must be exact, such as for an abstract."""
    return f"{len(text.split())} words"


# A resource is data to attach to a message, with @ in the chat.
@mcp.resource("docs://style-guide", name="style-guide")
def style_guide() -> str:
    """How we write."""
    return "Use short sentences and plain words."


# A prompt is a message to start from, with / in the chat.
@mcp.prompt
def shorten(text: str) -> str:
    """Halve the length of a text."""
    return f"Say this in half as many words:\n\n{text}"


if __name__ == "__main__":
    mcp.run(show_banner=False)
