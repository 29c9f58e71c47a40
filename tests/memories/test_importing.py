import io
import json

import pytest
from django.core.management import CommandError, call_command

from memories.importing import layouts
from tests.cast import AGENT
from tests.memories.helpers import boxes, decide, saved

MEM0 = {
    "results": [
        {
            "id": "1",
            "memory": "Isst kein Fleisch, aber Käse.",
            "user_id": "ann",
            "created_at": "2024-07-26T10:29:36.630547-07:00",
            "updated_at": None,
            "metadata": None,
        },
        {"id": "2", "memory": "Sails.", "user_id": "bob", "hash": "abc"},
    ]
}


@pytest.fixture
def run(host, tmp_path):
    def import_memories(content, *arguments):
        (tmp_path / "memories").write_bytes(content)
        out, err = io.StringIO(), io.StringIO()
        call_command(
            "import_memories",
            tmp_path / "memories",
            "--tenant=acme",
            f"--agent={AGENT}",
            *arguments,
            stdout=out,
            stderr=err,
        )
        return json.loads(out.getvalue()), err.getvalue()

    return import_memories


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(MEM0, indent=2).encode(),
        json.dumps(MEM0["results"], ensure_ascii=False).encode("utf-8-sig"),
        "\r\n\r\n".join(json.dumps(one, ensure_ascii=False) for one in MEM0["results"]).encode("utf-16"),
        "\n".join(json.dumps({"results": [one]}) for one in MEM0["results"]).encode(),
    ],
    ids=["get_all", "a list", "lines from PowerShell", "get_all for each user"],
)
def test_each_user_gets_one_batch_and_nothing_is_saved_until_they_confirm(host, run, content):
    result, progress = run(content)

    assert ([one["user"] for one in result["batches"]], saved(host), "2 of 2" in progress) == (
        ["ann", "bob"],
        [],
        True,
    )
    assert run(content)[0] == result
    browser, url = host.browser("ann"), result["batches"][0]["confirm_url"]
    assert "Imported from elsewhere" in browser.get(url).text
    decide(browser, url, boxes(browser.get(url)))
    (memory,) = host.get("/memories?user=ann")["results"]
    assert (memory["text"], memory["as_of"]) == ("Isst kein Fleisch, aber Käse.", "2024-07-26")
    assert run(content)[0]["batches"][0] == {"user": "ann", "confirm_url": None, "known": 1}


def test_each_bad_line_is_named_and_stops_nothing(run):
    lines = [
        b'{"user": 7, "text": "Sails."}',
        b"{broken",
        b'{"text": "Whose?"}',
        b'{"user": "7", "text": "\xff"}',
    ]
    lines += [
        b'{"user": "7", "text": "Rows.", "as_of": "May"}',
        json.dumps({"user": "7", "text": "x" * 501}).encode(),
    ]

    result, told = run(b"\n".join([*lines, b'{"user": "7", "text": "Swims."}']))

    assert (result["problems"], result["batches"][0]["proposed"]) == (5, 2)
    assert [line.partition(":")[0] for line in told.splitlines()[:5]] == [
        f"line {number}" for number in range(2, 7)
    ]
    assert run(b'{"text": "Whose?"}', "--user=ann")[0]["batches"][0]["user"] == "ann"
    with pytest.raises(CommandError, match="Nothing in the file"):
        run(b"Sails.")


def test_an_indented_export_that_was_cut_off_is_one_problem_at_its_line():
    content = json.dumps({"results": [{"memory": "Sails.", "user_id": "ann"}] * 50}, indent=2)[:-20]

    ((place, detail),) = layouts.read(content.encode()).problems

    assert place == f"line {len(content.splitlines())}"
    assert detail.startswith("This is not JSON")


def test_a_date_may_be_seconds_since_1970_but_not_a_spreadsheets_count_of_days(run, sql):
    result, _ = run(
        b'{"text": "Sails.", "created_at": 1721988576.5}\n{"text": "Rows.", "as_of": 45499}', "--user=ann"
    )

    assert (result["problems"], sql("SELECT as_of::text FROM memories_memoryproposal")) == (
        1,
        [("2024-07-26",)],
    )


@pytest.fixture
def planned(run):
    """What a dry run would propose, as (user, text, day), and what it says besides."""

    def plan(content, *arguments):
        result, told = run(
            content if isinstance(content, bytes) else content.encode(), "--dry-run", *arguments
        )
        listed = [(batch["user"], one) for batch in result["batches"] for one in batch["memories"]]
        return [(user, one["text"], one["as_of"]) for user, one in listed], told

    return plan


CHEESE, SAILS = "Isst kein Fleisch, aber Käse.", "Sails."
SAME_TWO = {
    "CSV": f'user,text,as_of\nann,"{CHEESE}",2025-03-01\nann,Sails.,2025-04-13\n',
    "German Excel": (
        "sep=;\r\nExport;;\r\n\r\nUser ID;Memory;Created At\r\n"
        f"ann;{CHEESE};01.03.2025\r\n;;\r\nann;Sails.;13.04.2025"
    ).encode("cp1252"),
    "tabs, month first": f"TEXT\tDATE\n{CHEESE}\t3/1/2025\nSails.\t4/13/2025 9:30 AM".encode("utf-16"),
    "a Markdown table": f"| Fact | Date |\n|---|:-:|\n| {CHEESE} | 1 March 2025 |\n| Sails. | Apr 13, 2025 |",
    "a numbered list": f"Saved memories\n\n1. [2025-03-01]. {CHEESE}\n\n2. [2025-04-13]. Sails.\n",
    "a pasted list": (
        "```\n## Food\n- 2025-03-01: Isst kein Fleisch,\n  aber Käse.\n[2025-04-13] - Sails.\n```"
    ),
    "mem0 for Node": json.dumps(
        [
            {"memory": CHEESE, "userId": "ann", "createdAt": "2025-03-01T10:00:00.000Z"},
            {"memory": SAILS, "userId": "ann", "createdAt": "2020-01-01", "updatedAt": 1744538400000},
        ]
    ),
    "Open WebUI": json.dumps(
        [
            {"id": "1", "user_id": "ann", "content": text, "created_at": at, "updated_at": at}
            for text, at in ((CHEESE, 1740823200), (SAILS, 1744538400))
        ]
    ),
    "LibreChat": json.dumps(
        {
            "memories": [
                {"key": "diet", "value": CHEESE, "tokenCount": 9, "updated_at": "2025-03-01T10:00:00Z"},
                {"key": "sport", "value": SAILS, "tokenCount": 2, "updated_at": "2025-04-13T10:00:00Z"},
            ],
            "totalTokens": 11,
        }
    ),
}


def test_each_kind_of_file_reads_like_a_clean_one(planned):
    expected = [("ann", CHEESE, "2025-03-01"), ("ann", SAILS, "2025-04-13")]
    read = {kind: planned(content, "--user=ann")[0] for kind, content in SAME_TWO.items()}
    assert read == dict.fromkeys(SAME_TWO, expected)


def test_plain_lines_and_a_list_of_strings_are_one_memory_each(planned):
    texts = ["Note", "Sails, and rows.", "Earns 1,500 a month."][::-1]
    for content in ("\n".join(texts), json.dumps(texts)):
        assert [text for _, text, _ in planned(content, "--user=ann")[0]] == texts


def test_a_dry_run_stores_nothing_and_names_the_fields_that_it_ignores(run, sql):
    entry = {
        "memory": SAILS,
        "user_id": "new",
        "agent_id": "crew",
        "run_id": "7",
        "metadata": {"team": "red"},
    }

    result, told = run(json.dumps(entry).encode(), "--dry-run")

    assert result["ignored_fields"] == {"agent_id": 1, "run_id": 1, "metadata.team": 1}
    assert "agent_id, run_id, metadata.team" in told
    assert (
        sql("SELECT 1 FROM memories_memoryproposal UNION SELECT 1 FROM core_person WHERE external_id = 'new'")
        == []
    )


@pytest.mark.parametrize(("field", "project"), [("agent_id", "crew"), ("metadata.team", "red")])
def test_a_field_can_name_the_project(run, sql, field, project):
    entries = [{"memory": SAILS, "agentId": "crew", "metadata": {"team": "red"}}, {"memory": "Rows."}]
    run(json.dumps(entries).encode(), "--user=ann", f"--project-from={field}")
    assert set(sql("SELECT text, project FROM memories_memoryproposal")) == {(SAILS, project), ("Rows.", "")}
    with pytest.raises(CommandError, match="No entry has a field named agnet_id"):
        run(json.dumps(entries).encode(), "--user=ann", "--project-from=agnet_id")


def test_nobody_gets_a_memory_that_may_be_anothers(planned):
    for content in ('{"userId": "bob", "text": "Sails."}', '{"user_id": "bob", "memories": ["Sails."]}'):
        assert planned(content, "--user=ann")[0][0][0] == "bob"
    unclear = ["customer,text\nbob,Sails.", "ann,Rows.\nbob,Sails.", "user; remark\nbob; Sails."]
    for content in (*unclear, '{"text": "Sails.", "metadata": {"user_id": "bob"}}'):
        with pytest.raises(CommandError, match="Nothing in the file"):
            planned(content, "--user=ann")
    assert planned(unclear[0], "--user-from=customer")[0][0][0] == "bob"


def test_a_date_that_can_be_read_in_two_ways_is_named_until_the_order_is_given(planned):
    content = "user,text,date\nann,Sails.,01/02/2025\nann,Rows.,2025-01-01\nann,Swims, daily.,2025-01-01"

    read, told = planned(content)

    assert read == [("ann", "Rows.", "2025-01-01")]
    assert "line 2: as_of: 01/02/2025 can be read in two ways" in told
    assert "line 4: This has more cells" in told
    assert planned(content, "--date-order=dmy")[0][0] == ("ann", SAILS, "2025-02-01")


def test_an_end_date_is_kept_under_any_of_its_names(run):
    result, _ = run(b'{"text": "Is on crutches.", "expiresAt": "1 March 2099"}', "--user=ann", "--dry-run")
    assert result["batches"][0]["memories"][0]["valid_until"].startswith("2099-03-0")


def test_an_export_of_mem0_that_is_cut_short_is_named(run):
    def page(numbers, **paging):
        results = [{"memory": f"Owns locker {number}.", "user_id": "ann"} for number in numbers]
        return json.dumps({**paging, "results": results}, indent=2).encode()

    first, last = page(range(20), count=45, next="2"), page(range(20, 45), count=45, next=None, previous="1")

    with pytest.raises(CommandError, match="cut short"):
        run(first)
    assert "may be cut short" in run(page(range(20)))[1]
    for whole in (first + last, page(range(45))):
        result, _ = run(whole)
        assert (result["problems"], result["batches"][0]["proposed"]) == (0, 45)


def test_a_long_run_of_digits_in_brackets_is_text_and_no_date():
    ((_, record),) = layouts.read(b"[" + b"1" * 20_000).records
    assert (len(record["text"]), record["date"]) == (20_001, None)


def test_a_row_without_a_user_goes_to_nobody_if_other_rows_name_somebody_else(planned):
    read, told = planned("user,text\nbob,Sails.\n,Has diabetes.", "--user=ann")
    assert [(user, text) for user, text, _ in read] == [("bob", "Sails.")]
    assert "other entries name somebody else" in told


def test_a_date_without_a_whole_year_is_named_and_sets_no_order_for_the_others(planned):
    read, told = planned("user,text,date\nann,Sails.,25-03-01\nann,Rows.,01/02/2025\nann,Swims.,2025-01-01")
    assert [text for _, text, _ in read] == ["Swims."]
    assert "25-03-01 has no whole year" in told


def test_a_line_of_a_list_that_says_text_is_no_header(planned):
    facts = ["Sails", "Rows", "Prefers short answers, text, no emoji", "Swims", "Dives"]
    assert [text for _, text, _ in planned("\n".join(facts), "--user=ann")[0]] == facts


def test_nested_items_keep_the_bullet_that_they_stand_under(planned):
    read, _ = planned("- Allergies:\n  - penicillin\n  - nuts\n- Sails.", "--user=ann")
    assert [text for _, text, _ in read] == ["Allergies: penicillin", "Allergies: nuts", "Sails."]
