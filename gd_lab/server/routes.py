"""What the lab adds to Streamlit's HTTP server: the player's files, and two middlewares."""

from pathlib import Path

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gd_lab.player import assets
from gd_lab.server import scene_route
from gd_lab.server.downloads import download
from gd_lab.server.upload_limit import UploadLimit


def _player_file(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in assets.contents():
        return Response(status_code=404)
    current = assets.folder().endswith(request.path_params["version"])
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable" if current else "no-store",
        "Vary": "Accept-Encoding",
    }
    body = assets.contents()[name]
    if "gzip" in request.headers.get("accept-encoding", ""):
        body, headers["Content-Encoding"] = assets.compressed(name), "gzip"
    return Response(body, media_type=assets.MEDIA_TYPES[Path(name).suffix], headers=headers)


class PreloadPlayer:
    """Have the page fetch the player and its first scene while Streamlit is starting."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        wanted = Headers(scope=scope).get("accept", "") if scope["type"] == "http" else ""
        if "text/html" not in wanted or "/media/" in scope["path"]:
            return await self.app(scope, receive, send)
        del MutableHeaders(scope=scope)["accept-encoding"]  # a compressed page cannot be edited

        async def amended(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name in ("content-length", "etag", "last-modified"):
                    del MutableHeaders(scope=message)[name]
            elif body := message.get("body"):
                message["body"] = body.replace(b"</head>", f"{_preload_tags()}</head>".encode(), 1)
            await send(message)

        return await self.app(scope, receive, amended)


def _preload_tags() -> str:
    base = f"./{assets.folder()}"
    script = f"""{{
const added = (tag, source) => new Promise((onload, onerror) =>
  document.head.append(Object.assign(document.createElement(tag), source, {{ onload, onerror }})));
window.gdPlotly = added("script", {{ src: "{base}/{assets.PLOTLY}" }});
window.gdStyle = added("link", {{ rel: "stylesheet", href: "{base}/player.css" }});
import("{base}/first_scene.js");
}}"""
    links = [f'<link rel="modulepreload" href="{base}/{name}">' for name in assets.modules()]
    return f"<script>{script}</script>{''.join(links)}"


# Streamlit does not put `server.baseUrlPath` in front of an app's own routes, so allow any prefix.
ROUTES = [
    Route("/{prefix:path}player/{version}/{name}", _player_file),
    Route("/{prefix:path}download/{kind}", download),
    Route("/{prefix:path}scene", scene_route.scene, methods=["POST"]),
]
MIDDLEWARE = [Middleware(PreloadPlayer), Middleware(UploadLimit)]
