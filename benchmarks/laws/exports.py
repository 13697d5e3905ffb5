"""The end of an evening: its campaign is exported."""

import tempfile
from contextlib import closing
from pathlib import Path
from random import Random

import msgspec

from server.laws.breaches import require_same
from server.laws.table import Table
from server.sharing.exports import as_csv, as_markdown
from server.storage.folder import DataFolder
from server.storage.transfer import export_campaign, import_campaign


def export(table: Table, rng: Random) -> None:
    """Each kind of export can be written, and the whole campaign opens again as it was."""
    journal = table.campaign.journal
    rng.choice([as_csv, as_markdown])(journal)
    with (
        tempfile.TemporaryDirectory() as path,
        closing(DataFolder(Path(path))) as folder,
        closing(import_campaign(folder, export_campaign(journal))) as imported,
    ):
        require_same(6, "after an export and an import", *map(msgspec.to_builtins, (imported.state, journal.state)))
