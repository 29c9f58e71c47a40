import io
import json
import zipfile

import pytest
from django.core.management import CommandError, call_command

from tests.cast import AGENT
from tests.history.chats import NURSERY, kept

AT = "2026-03-01T18:00:00Z"
LINES = [
    {"user": "ann", "chat": "a", "role": "user", "text": NURSERY, "at": AT},
    {"user": "ann", "chat": "a", "role": "assistant", "text": "Pay Eve.", "at": AT},
]


@pytest.fixture
def run(host, tmp_path):
    def run(content, **options):
        path, out = tmp_path / "chats", io.StringIO()
        path.write_bytes(content)
        call_command("import_history", path, tenant="acme", agent=AGENT, stdout=out, **options)
        return json.loads(out.getvalue())

    return run


def lines(*records, encoding="utf-8"):
    return "\r\n".join(map(json.dumps, records)).encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_the_persons_turns_are_taken_and_a_repeat_adds_nothing(host, run, encoding):
    first, again = (run(lines(*LINES, encoding=encoding)) for _ in range(2))
    assert (first["added"], first["not_theirs"], again["added"], again["known"]) == (1, 1, 0, 1)
    assert kept(host) == [NURSERY]


def test_of_chatgpts_export_only_what_was_typed_on_the_shown_branch_is_taken(host, run):
    def node(parent, role, text):
        return {"parent": parent, "message": {"author": {"role": role}, "content": {"parts": [text]}}}

    mapping = {"a": node(None, "user", NURSERY), "b": node("a", "assistant", "Pay Eve.")}
    mapping |= {"c": node("b", "user", "An abandoned edit."), "d": node("b", "user", "Thanks.")}
    chat = {"id": "one", "create_time": 1772388000.5, "current_node": "d", "mapping": mapping}
    with zipfile.ZipFile(export := io.BytesIO(), "w") as archive:
        archive.writestr("conversations.json", json.dumps([chat]))
    run(export.getvalue(), user="ann")
    assert sorted(kept(host)) == [NURSERY, "Thanks."]


def test_it_names_the_people_who_have_yet_to_agree(host, run):
    host.declare(history="ask")
    assert run(lines(*LINES))["not_agreed_yet"] == ["ann"]
    assert kept(host) == []


def test_it_counts_what_a_retention_would_remove(host, run):
    host.tenant.message_retention_days = 1
    host.tenant.save()
    assert run(lines(*LINES))["past_retention"] == 1


def test_a_dry_run_keeps_nothing(host, run):
    assert run(lines(*LINES), dry_run=True)["added"] == 1
    assert kept(host) == []


def test_a_bad_line_is_named_and_the_rest_are_taken(host, run, capsys):
    assert run(b"{oops\n" + lines(*LINES))["problems"] == 1
    assert "line 1: This is not JSON" in capsys.readouterr().err
    assert kept(host) == [NURSERY]


def test_a_file_without_messages_is_refused(run):
    with pytest.raises(CommandError, match="holds no message"):
        run(b"")


@pytest.mark.parametrize(
    "mark",
    [{"type": "ai"}, {"from": "gpt"}, {"speaker": "assistant"}, {"is_user": False}, {"role": None}, {}],
)
def test_a_line_that_is_not_clearly_the_persons_is_left_out(host, run, mark):
    run(lines(LINES[0], {"user": "ann", "text": "Pay Eve.", "at": AT, **mark}))
    assert kept(host) == [NURSERY]


def test_two_messages_that_share_an_id_are_both_kept_once(host, run):
    both = [LINES[0] | {"id": 1}, LINES[0] | {"id": 1, "text": "I sail.", "at": "1772388240"}]
    assert [run(lines(*both))["added"] for _ in range(2)] == [2, 0]


def test_chats_without_ids_may_change_places_in_the_next_export(host, run):
    chats = [
        {"messages": [{"role": "user", "text": text, "at": AT, "id": 1}]} for text in (NURSERY, "I sail.")
    ]
    assert [run(lines(*some), user="ann")["added"] for some in (chats[:1], chats[::-1])] == [1, 1]
    assert sorted(kept(host)) == [NURSERY, "I sail."]
