"""Edit the sample project through the official MCP client.

Usage: drive.py MODE TARGET, where TARGET is the carve binary or the URL of its /mcp.
"""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters
from mcp.types import CallToolResult, TextContent, TextResourceContents

METHOD = "app.py::MyClass::my_method"


def text_of(result: CallToolResult, *, is_error: bool = False) -> str:
    assert result.is_error == is_error, result
    (content,) = result.content
    assert isinstance(content, TextContent), content
    return content.text


async def check_listings(client: Client) -> None:
    tools = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
    inspect, update = tools["inspect"], tools["update"]
    assert inspect and inspect.read_only_hint
    assert update and update.destructive_hint

    (resource,) = (await client.list_resources()).resources
    (guide,) = (await client.read_resource(resource.uri)).contents
    assert isinstance(guide, TextResourceContents) and guide.text


async def check_progress(client: Client) -> None:
    reported = asyncio.Event()

    async def note(progress: float, total: float | None, message: str | None) -> None:
        reported.set()

    search = {"pattern": "my_method"}
    found = await client.call_tool("search", search, progress_callback=note)
    assert "my_method" in text_of(found)
    await reported.wait()


async def edit(client: Client) -> None:
    source = await client.call_tool("inspect", {"node_id": METHOD})
    assert "def my_method(self, x):\n" in text_of(source)

    missing = await client.call_tool("inspect", {"node_id": "app.py::missing"})
    assert "missing" in text_of(missing, is_error=True)

    snippet = "def my_method(self, x):\n    return x * 2"
    text_of(await client.call_tool("update", {"node_id": METHOD, "snippet": snippet}))


async def main(mode: str, target: str) -> None:
    server: str | StdioServerParameters = target
    if not target.startswith("http://"):
        state = {"CARVE_STATE_DIR": os.environ["CARVE_STATE_DIR"]}
        server = StdioServerParameters(
            command=target, args=["serve", "--mcp"], env=state
        )
    async with asyncio.timeout(120), Client(server, mode=mode) as client:
        await check_listings(client)
        await check_progress(client)
        await edit(client)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
