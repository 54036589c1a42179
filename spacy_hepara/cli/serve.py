"""hepara serve"""

from ..extras import needs_extra
from .options import Host, Model, Port, component, load_pipeline


def serve(host: Host = "127.0.0.1", port: Port = 8000, model: Model = None) -> None:
    """Serve a page to try pairs on, and a JSON API."""
    with needs_extra("serve"):
        from ..server.app import make_app, run_server
        from ..server.comparing import comparing_routes

    run_server(make_app(comparing_routes(component(load_pipeline(model), "hepara_paraphrase")), host), host, port)
