"""Lets Chromium build a page. The browser has no network: each of its requests goes through our client and guards."""

from __future__ import annotations

import asyncio
import os
import shutil
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import replace

from yarl import URL

from elog2xslt.compiler.diagnostics import Error
from elog2xslt.runtime.extras import extra
from elog2xslt.runtime.fetch.session import is_transient, same_origin
from elog2xslt.runtime.fetch.sources import FetchOptions, Request
from elog2xslt.runtime.fetch.store import Response
from elog2xslt.runtime.pages import PageError

with extra("render", "--render"):
    from playwright import async_api as playwright

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
_NO_NETWORK = ("--host-resolver-rules=MAP * ~NOTFOUND", "--webrtc-ip-handling-policy=disable_non_proxied_udp")
_UNSEEN = ("image", "media", "font")
_SET_BY_CLIENT = ("accept-encoding", "content-length", "content-type", "cookie", "host", "referer", "user-agent")
_SPENT = ("content-encoding", "content-length", "transfer-encoding")
_MAX_TABS = 4


class Renderer:
    def __init__(
        self, options: FetchOptions, user_agent: str, fetch: Callable[[Request, Mapping[str, str]], Awaitable[Response]]
    ) -> None:
        self._program = next(filter(None, map(shutil.which, _BROWSERS)), None)
        if not self._program:
            raise Error(f"--render needs Chromium, but PATH has none of {', '.join(_BROWSERS)}")
        self._timeout = options.timeout
        self._user_agent = user_agent
        self._fetch = fetch
        self._tabs = asyncio.Semaphore(min(options.concurrency, _MAX_TABS))
        self._cleanup = AsyncExitStack()
        self._launch: asyncio.Task[playwright.Browser] | None = None

    async def _launched(self) -> playwright.Browser:
        driver = await self._cleanup.enter_async_context(playwright.async_playwright())
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium's sandbox refuses to start as root.
        try:
            browser = await driver.chromium.launch(
                executable_path=self._program, args=_NO_NETWORK, chromium_sandbox=not is_root
            )
        except playwright.Error as error:
            raise Error(f"{self._program} does not start: {error.message.splitlines()[0]}") from None
        return await self._cleanup.enter_async_context(browser)

    async def close(self) -> None:
        if self._launch:
            await asyncio.wait([self._launch])
        await self._cleanup.aclose()

    async def render(self, page: Response, request: Request) -> Response:
        """The page as it stands once the network has been quiet for half a second."""
        self._launch = self._launch or asyncio.create_task(self._launched())
        browser = await asyncio.shield(self._launch)
        try:
            async with (
                self._tabs,
                await browser.new_context(user_agent=self._user_agent, service_workers="block") as context,
                asyncio.timeout(self._timeout),
            ):
                visit = _Visit(page, request, self._fetch)
                await context.route("**/*", visit.answer)
                tab = await context.new_page()
                await tab.goto(page.url, wait_until="networkidle", timeout=0)
                if not tab.url.startswith("http"):
                    raise PageError(f"a script left the page for one that failed: {visit.failure}")
                if visit.lost_data:
                    raise PageError(f"its scripts could not load {visit.lost_data}")
                content = (await tab.content()).encode(errors="replace")
                return replace(page, url=tab.url.partition("#")[0], content=content, charset="utf-8")
        except TimeoutError:
            raise PageError(
                f"still loading after {self._timeout:g} s; --timeout raises that, unless it polls"
            ) from None
        except playwright.Error as error:
            raise PageError(f"cannot render the page: {error.message.splitlines()[0]}") from None


class _Visit:
    """Answers the browser's requests for one page."""

    def __init__(
        self, page: Response, request: Request, fetch: Callable[[Request, Mapping[str, str]], Awaitable[Response]]
    ) -> None:
        self._page = page
        self._fetch = fetch
        self._is_first = True
        # Another site's scripts must not borrow the user's credentials.
        self._home = request.home if same_origin(URL(request.home), URL(page.url)) else ""
        self.failure = "it is not an http or https URL"
        self.lost_data = ""
        """A request to the page's own site that failed as it may not another time, so that records may be missing."""

    async def answer(self, route: playwright.Route) -> None:
        with suppress(playwright.Error):  # The tab may be closed by now.
            try:
                response = await self._response(route.request)
            except PageError as error:
                self.failure = str(error)
                self._note_loss(route.request, self.failure)
                await route.abort()
                return
            if is_transient(response.status):
                self._note_loss(route.request, f"HTTP {response.status}")
            headers = {name: value for name, value in response.headers if name not in _SPENT}
            # Left out, Playwright would let every origin read the answer.
            headers.setdefault("access-control-allow-origin", str(URL(response.url).origin()))
            await route.fulfill(status=response.status, headers=headers, body=response.content)

    def _note_loss(self, asked: playwright.Request, cause: str) -> None:
        is_data = asked.resource_type in ("fetch", "xhr", "script") and asked.method in ("GET", "POST")
        if is_data and same_origin(URL(asked.url), URL(self._page.url)):
            self.lost_data = f"{asked.url}: {cause}"

    async def _response(self, asked: playwright.Request) -> Response:
        if self._is_first:
            self._is_first = False
            return self._page
        if asked.resource_type in _UNSEEN or asked.method not in ("GET", "POST"):
            raise PageError("it is not needed for reading")
        body = (asked.post_data_buffer or b"") if asked.method == "POST" else None
        content_type = asked.headers.get("content-type", "")
        request = Request(asked.url, self._home, self._page.url, self._page.is_private, body, content_type)
        return await self._fetch(request, {k: v for k, v in asked.headers.items() if k not in _SET_BY_CLIENT})
