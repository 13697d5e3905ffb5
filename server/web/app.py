"""The app factory."""

import mimetypes
from typing import IO, Any

import msgspec
from flask import Flask, Request, Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge
from werkzeug.utils import cached_property
from werkzeug.wsgi import get_input_stream

from rules.errors import IllegalError, MalformedError
from server.hub import Hub
from server.play.campaign import ForbiddenError
from server.storage.errors import StorageError
from server.web import (
    access,
    camera_api,
    campaign_api,
    export_api,
    games_api,
    holding_api,
    packs_api,
    pages,
    phone_api,
    play_api,
    screen_api,
    sender_api,
    settings_api,
)
from server.web.context import Context
from server.web.listener import ListenError
from server.web.streams import Streams
from vision.photos import PhotoError
from vision.sources.base import SourceError
from vision.sources.browser import ReplacedError

MAX_COMMAND = 64 * 2**10
# Python takes types from Windows' registry, which often has wrong ones. Browsers then refuse the files.
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_BOXES: dict[type[Exception], str] = {access.NeedsCode: "code", access.NeedsSecret: "key"}
_STATUS: dict[type[Exception], int] = {
    MalformedError: 400,
    msgspec.DecodeError: 400,
    UnicodeError: 400,
    RecursionError: 400,
    PhotoError: 400,
    ForbiddenError: 403,
    IllegalError: 409,
    ReplacedError: 410,
    SourceError: 409,
    ListenError: 409,
    StorageError: 507,
}


class _WholeRequest(Request):
    """A chunked body declares no length. Werkzeug would cut it at the limit, and pass the rest off as whole."""

    @cached_property
    def stream(self) -> IO[bytes]:
        one_more = self.content_length is None
        return get_input_stream(self.environ, max_content_length=(self.max_content_length or 0) + one_more)

    def get_data(self, *arguments: Any, **options: Any) -> Any:
        if len(data := super().get_data(*arguments, **options)) > (self.max_content_length or 0):
            raise RequestEntityTooLarge
        return data


def _refusal(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message = error.code or 500, error.description
    else:
        status, message = next(code for kind, code in _STATUS.items() if isinstance(error, kind)), str(error)
    if isinstance(error, RequestEntityTooLarge):
        message = f"That is too large: the limit is {(request.max_content_length or 0) // 2**10:,} KB."
    if request.path.startswith("/api/"):
        response = make_response(jsonify(error=message), status)
    else:
        box = _BOXES.get(type(error))
        response = make_response(render_template("refused.html", message=message, box=box), status)
    if retry_after := getattr(error, "retry_after", None):
        response.retry_after = retry_after
    return response


def create_app(hub: Hub) -> Flask:
    for suffix, mimetype in _TYPES.items():
        mimetypes.add_type(mimetype, suffix)
    app = Flask(__name__)
    app.request_class = _WholeRequest
    app.config["MAX_CONTENT_LENGTH"] = MAX_COMMAND
    app.extensions["upcard"] = Context(hub, Streams(hub))
    app.before_request(access.guard)
    app.after_request(access.harden)
    for area in (
        pages,
        play_api,
        camera_api,
        sender_api,
        holding_api,
        campaign_api,
        export_api,
        games_api,
        packs_api,
        phone_api,
        screen_api,
        settings_api,
    ):
        app.register_blueprint(area.blueprint)
    app.register_error_handler(HTTPException, _refusal)
    for kind in _STATUS:
        app.register_error_handler(kind, _refusal)
    return app
