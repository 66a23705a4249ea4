"""The same tools on the official Python SDK ("sdk") or on FastMCP ("fastmcp")."""

import asyncio
import sys

from pydantic import BaseModel

if sys.argv[1] == "fastmcp":
    from fastmcp import Context, FastMCP as Server
    from fastmcp.utilities.types import Image
else:
    try:
        from mcp.server.mcpserver import Context, Image, MCPServer as Server
    except ImportError:
        from mcp.server.fastmcp import Context, FastMCP as Server, Image

server = Server("shop")


class Order(BaseModel):
    id: int
    note: str | None = None


@server.tool()
def rows(count: int) -> list[Order]:
    return [Order(id=n) for n in range(count)]


@server.tool()
def names(count: int) -> list[str]:
    return [f"name {n}" for n in range(count)]


@server.tool()
def table() -> list[tuple[int, str | None, float]]:
    return [(1, None, 1.0), (2, "b", 0.5)]


@server.tool()
def say(text: str) -> str:
    return text


@server.tool()
def maybe(found: bool) -> Order | None:
    return Order(id=1) if found else None


@server.tool()
def order(id: int) -> Order:
    return Order(id=id)


@server.tool()
def successors(ids: list[int]) -> list[int]:
    return [n + 1 for n in ids]


@server.tool()
def mapping() -> dict[str, int]:
    return {"result": 1}


@server.tool()
def nothing() -> None:
    pass


@server.tool()
def fail() -> list[Order]:
    raise ValueError("no such shop")


@server.tool()
def photo():
    return Image(data=b"\xff\xd8\xff\xe0\x00\x10JFIF\x00\x01\x01", format="png")


@server.tool()
async def token(ctx: Context) -> bool:
    await ctx.report_progress(1)
    await asyncio.sleep(0)
    meta = ctx.request_context.meta
    return "progresstoken" in str(meta).lower().replace("_", "") and "Token=None" not in str(meta)


server.run()
