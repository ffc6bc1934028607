"""Who may ask: the Host and Origin checks, the tokens, and the cap on a body."""

import hmac
from collections.abc import Iterable
from typing import Literal

from starlette.requests import Request
from starlette.responses import Response

from knowledge_work.kernel import limits
from knowledge_work.kernel.refusal import Refused, invalid

Role = Literal["write", "read"]
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")


class Guard:
    def __init__(self, token: str, read_token: str | None, hosts: Iterable[str]) -> None:
        if not token or read_token in ("", token):
            raise invalid("token", "must not be empty, and the read-only token must differ from it.")
        self._tokens: dict[Role, bytes] = {"write": _bytes(token)}
        if read_token:
            self._tokens["read"] = _bytes(read_token)
        self._hosts = {name.lower() for name in (*_LOOPBACK, *hosts)}
        # Derived from both tokens, so it reveals neither and changing either signs every browser out.
        secret = b"\0".join(self._tokens.values())
        self._cookie = hmac.new(secret, b"cookie", "sha256").hexdigest()
        # Cookies ignore ports, so each server on a host needs a name of its own.
        self._cookie_name = "kw-" + hmac.new(secret, b"name", "sha256").hexdigest()[:8]

    def check_place(self, request: Request) -> None:
        """Stops DNS rebinding, and requests from other sites' pages."""
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if name not in self._hosts:
            raise Refused("forbidden", "This Host is not served. Start the server with --allow-host NAME.")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise Refused("forbidden", "Requests from another origin are not accepted.")

    def role_of(self, token: str) -> Role | None:
        roles = [role for role, known in self._tokens.items() if hmac.compare_digest(known, _bytes(token))]
        return roles[0] if roles else None

    def role(self, request: Request) -> Role:
        """The workbench only views, so its cookie never grants more than reading."""
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and (role := self.role_of(token.strip())):
            return role
        if hmac.compare_digest(_bytes(request.cookies.get(self._cookie_name, "")), _bytes(self._cookie)):
            return "read"
        raise Refused("unauthorized", "Send the token in a header: Authorization: Bearer TOKEN.")

    def sign_in(self, request: Request, response: Response) -> None:
        is_secure = request.scope["scheme"] == "https"
        response.set_cookie(
            self._cookie_name, self._cookie, httponly=True, samesite="strict", secure=is_secure
        )


async def capped_body(request: Request, most: int) -> bytes:
    declared = request.headers.get("content-length", "")
    limits.enforce("The body", int(declared[:18]) if declared.isdecimal() else 0, most, "bytes")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        limits.enforce("The body", len(body), most, "bytes")
    return bytes(body)
