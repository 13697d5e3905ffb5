"""What the exports give away."""

import pytest


def exported(upcard, path):
    reply = upcard.request(f"/api/export.{path}")
    assert reply.status == 200
    return reply.content.decode()


@pytest.mark.parametrize("suffix", ["md", "csv"])
def test_the_log_has_secrets_only_on_request_and_the_backup_always(start, suffix):
    upcard = start("d20")
    upcard.command("note", text="The abbot lies")
    upcard.command("roll", text="+2 v73", hidden=True)
    upcard.command("cards", player="9s")
    upcard.command("roll", secret=True)
    upcard.command("stakes", text="An ambush")
    upcard.command("cards", player="7h")
    secrets = ["The abbot lies", "DC 73", "7H", "An ambush"]
    for query in ("", "?secrets=0"):
        shared = exported(upcard, suffix + query)
        assert [each for each in ("9S", *secrets) if each in shared] == ["9S"]
    assert [each for each in secrets if each in exported(upcard, f"{suffix}?secrets=1")] == secrets
    assert "with_secrets" in upcard.request(f"/api/export.{suffix}?secrets=1").headers["Content-Disposition"]
    assert upcard.request(f"/api/export.{suffix}?secrets=no").status == 400
    assert "The abbot lies" in exported(upcard, "json")


@pytest.mark.parametrize("suffix", ["md", "csv"])
def test_a_journals_writing_is_for_sharing(start, suffix):
    upcard = start("solo")
    upcard.command("note", text="It rained all night")
    assert "It rained all night" in exported(upcard, suffix)
