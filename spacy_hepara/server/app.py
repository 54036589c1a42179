"""The server that the API and the pages share, with its guards."""

import ipaddress
import socket
import sys
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

import uvicorn
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from jinja2 import ChoiceLoader, PackageLoader

from ..about import __version__
from ..errors import HeparaError
from ..limits import MAX_REQUEST_BYTES
from ..render.html import TEMPLATES

_PAGES = TEMPLATES.overlay(loader=ChoiceLoader([PackageLoader(__package__), PackageLoader("spacy_hepara.render")]))
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; "
_POLICY += "connect-src 'self'; frame-ancestors 'none'"


def render_page(name: str, **values: object) -> HTMLResponse:
    return HTMLResponse(_PAGES.get_template(name).render(values), headers={"Content-Security-Policy": _POLICY})


def make_app(routes: APIRouter, host: str) -> FastAPI:
    # The interactive documentation would load its scripts from another site.
    app = FastAPI(title="spacy-hepara", version=__version__, docs_url=None, redoc_url=None)
    app.include_router(routes)

    @app.middleware("http")
    async def guard(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        refusal = _refusal(request, host)
        return JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else await call_next(request)

    @app.exception_handler(HeparaError)
    async def explain(request: Request, error: HeparaError) -> Response:
        return JSONResponse({"detail": str(error)}, 422)

    @app.exception_handler(RequestValidationError)
    async def explain_briefly(request: Request, error: RequestValidationError) -> Response:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5])
        return JSONResponse({"detail": "; ".join(faults)}, 422)

    return app


def _refusal(request: Request, host: str) -> tuple[int, str] | None:
    headers = request.headers
    # A page elsewhere can point a name of its own at this machine, so only addresses and our own names will do.
    name = request.url.hostname or ""
    if name not in ("localhost", host.lower(), socket.gethostname().lower()) and not _is_address(name):
        return 403, "Use this server's address, or the name that was given to --host."
    if request.method in ("GET", "HEAD"):
        return None
    if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
        return 403, "Other sites may not send requests here."
    if not headers.get("content-type", "").startswith("application/json"):
        return 415, "Send JSON, with the header Content-Type: application/json."
    if not headers.get("content-length", "").isdecimal() or "transfer-encoding" in headers:
        return 411, "Send a Content-Length header."
    if int(headers["content-length"]) > MAX_REQUEST_BYTES:
        return 413, f"The request is past the limit of {MAX_REQUEST_BYTES:,} bytes. Split it up."
    return None


def _is_address(name: str) -> bool:
    try:
        return bool(ipaddress.ip_address(name))
    except ValueError:
        return False


def run_server(app: FastAPI, host: str, port: int) -> None:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise HeparaError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another with --port."
        ) from error
    # Without this, each answer waits some 40 ms for the client's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(
        f"Open http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/ (Ctrl-C stops)",
        file=sys.stderr,
        flush=True,
    )
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
