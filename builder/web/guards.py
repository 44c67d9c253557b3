"""Who may talk to the server, and what a browser may do with its answers."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field

from flask import Response, abort, request

ASSETS = "/assets/"


@dataclass(frozen=True)
class Guards:
    port: int
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))

    @property
    def origin(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def url(self) -> str:
        return f"{self.origin}/{self.token}/"

    @property
    def assets_url(self) -> str:
        """Another origin: a sample page's files are then no part of the builder's, nor hold up its connections."""
        return f"http://localhost:{self.port}{ASSETS}"

    def check(self) -> None:
        """An asset's address is a secret of its own, so that the token is nowhere in a sample page."""
        is_asset = request.path.startswith(ASSETS)
        if request.headers.get("Host") != f"{'localhost' if is_asset else '127.0.0.1'}:{self.port}":
            abort(403, "Wrong Host. Open the address that elog2xslt printed.")
        if request.headers.get("Origin", self.origin if request.method in ("GET", "HEAD") else "") != self.origin:
            abort(403, "Wrong Origin.")
        if not is_asset and not secrets.compare_digest(request.path.split("/")[1].encode(), self.token.encode()):
            abort(403, "No token. Open the address that elog2xslt printed.")

    def protect(self, response: Response) -> Response:
        policy = "default-src 'none'; base-uri 'none'; form-action 'none'"
        if request.endpoint == "frame":
            files = f"{self.assets_url} data:"
            policy += f"; sandbox allow-same-origin; frame-ancestors 'self'; style-src 'unsafe-inline' {files}"
            policy += f"; img-src {files}; font-src {files}"
        elif request.endpoint == "asset":
            policy += "; sandbox; frame-ancestors 'none'"
            response.access_control_allow_origin = self.origin  # Fonts need it.
        else:
            policy += "; frame-ancestors 'none'; script-src 'self'; style-src 'self'; img-src data:"
            policy += "; connect-src 'self'; frame-src 'self'"
        response.headers.update(
            {
                "Content-Security-Policy": policy,
                "Cache-Control": "private, max-age=3600" if request.endpoint == "asset" else "no-store",
                "Referrer-Policy": "same-origin",
                "X-Content-Type-Options": "nosniff",
                "X-DNS-Prefetch-Control": "off",
            }
        )
        return response
