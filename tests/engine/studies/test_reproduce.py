import pytest

from banditscope.engine.studies.reproduce import e4

pytestmark = pytest.mark.usefixtures("one_core")


def test_the_slides_reproduce_and_the_listing_does_not(cli):
    printed = cli("reproduce", "e4", "--format", "json")
    findings = printed.json["papers"][0]["findings"]
    cells = [finding for finding in findings if finding["key"] == "batches"]
    assert printed.status == 0
    assert [cell["ours"] for cell in cells[:12]] == [3] * 6 + [4] * 6
    assert [abs(cell["ours"] - cell["published"]) <= 2 for cell in cells] == [True] * 18
    assert [(f["key"], bool(f["reason"])) for f in findings if f["reproduces"] is False] == [("listing", True)]


def test_ap_ucbs_phases_reproduce_and_its_lead_does_not(cli):
    printed = cli("reproduce", "ap-ucb", "--format", "json")
    verdicts = {f["key"]: f["reproduces"] for f in printed.json["papers"][0]["findings"] if "fresh" in f["where"]}
    assert printed.status == 0
    assert [verdicts[key] for key in ("independent", "rs-ucb", "fewer", "adaptive", "lead-fresh")] == [1, 1, 1, 0, 0]


def test_an_unexpected_verdict_exits_with_1(cli, monkeypatch):
    data = e4.published("e4")
    data["runs"], data["batches"]["e4"]["mean"][0] = 2, 2.0
    monkeypatch.setattr(e4, "published", lambda _: data)
    printed = cli("reproduce", "e4")
    assert printed.status == 1
    assert "does not, unexpectedly" in printed.out
