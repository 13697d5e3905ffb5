"""A campaign's exports. The log is for sharing, so it has secrets only on request. JSON is the whole backup."""

import io
import re
from contextlib import closing

from flask import Blueprint, Response, request, send_file
from werkzeug.exceptions import NotFound

from rules.text import one_of
from rules.views import Viewer
from server.packs.travelling import files_of
from server.sharing import exports
from server.storage.journal import Journal
from server.storage.transfer import export_campaign, with_decks
from server.web.context import live
from server.web.listener import MAX_BODY

_LOGS = {"md": (exports.as_markdown, "text/markdown"), "csv": (exports.as_csv, "text/csv")}
blueprint = Blueprint("exports", __name__, url_prefix="/api")


def _download(journal: Journal, content: bytes, mimetype: str, ending: str) -> Response:
    # Letters of any script stay, and only what troubles a file system or a shell goes.
    stem = "_".join(re.sub(r'[\\/:*?"<>|.;,%\'`$&]', " ", journal.facts["name"]).split())
    return send_file(io.BytesIO(content), mimetype, as_attachment=True, download_name=f"{stem or 'campaign'}{ending}")


@blueprint.get("/export.json")
def backup() -> Response:
    hub = live()
    with closing(hub.journal_copy()) as journal:
        export = export_campaign(journal)
        decks = files_of(hub.packs, hub.camera.packs.packs, MAX_BODY - len(export), hub.folder.notify)
        return _download(journal, with_decks(export, decks), "application/json", ".json")


@blueprint.get("/export.<suffix>")
def log(suffix: str) -> Response:
    if suffix not in _LOGS:
        raise NotFound("A campaign exports as json, md or csv.")
    write, mimetype = _LOGS[suffix]
    secrets = one_of(request.args.get("secrets", "0"), ("0", "1"), "a value for secrets") == "1"
    with closing(live().journal_copy()) as journal:
        content = write(journal, Viewer(is_gm=secrets))
        return _download(journal, content, mimetype, f"{'_with_secrets' if secrets else ''}.{suffix}")
