import json
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update

from lessontag import opener
from lessontag.catalogue import jobs
from lessontag.catalogue.tables import resources
from lessontag.language.analysis import ANALYSIS_VERSION
from tests.lessons import EN, RU, ZH
from tests.servers import wait_for


def add_many(school, count, **fields):
    lines = "\n".join([json.dumps({"text": EN.text, **fields})] * count)
    return [result["id"] for result in school.admin.send("POST", "/batch", data=lines).json["results"]]


def claim(school, seconds=60):
    return school.do(jobs.claim, "tagging", seconds)


@pytest.fixture
def while_tagging(school, monkeypatch):
    """Runs something once, after the worker has claimed its batch and before it writes."""

    def arrange(action):
        real, pending = school.pipeline.tagger.tag, [action]

        def tag(*arguments):
            if pending:
                pending.pop()()
            return real(*arguments)

        monkeypatch.setattr(school.pipeline.tagger, "tag", tag)

    return arrange


def test_a_fresh_upload_goes_ahead_of_a_backfill_which_goes_in_batches(school):
    backfill = add_many(school, jobs.BATCH + 5, priority="backfill")
    fresh = school.admin.add(ZH.text)
    assert claim(school).resource_ids == (fresh,)
    assert school.admin.read(fresh)["status"] == "working"
    assert claim(school).resource_ids == tuple(backfill[: jobs.BATCH])


def test_simultaneous_claims_never_share_a_job(school):
    ids = add_many(school, 5 * jobs.BATCH)
    with ThreadPoolExecutor(6) as pool:
        claims = list(pool.map(lambda _: claim(school), range(12)))
    assert sorted(key for each in claims if each for key in each.resource_ids) == ids


def test_an_expired_claim_is_void_and_its_jobs_are_retried_alone(school):
    ids = add_many(school, 3)
    lost = claim(school, seconds=-1)
    assert (school.do(jobs.waiting_queues), school.do(jobs.expire)) == ([], 3)
    assert school.do(jobs.waiting_queues) == ["tagging"]
    retry = claim(school)
    assert (retry.resource_ids, retry.attempts) == ((ids[0],), 2)
    assert school.do(jobs.finish, lost.token, ids) == set()


def test_a_long_job_keeps_its_lease(school, while_tagging):
    school.catalogue.settings = school.catalogue.settings.model_copy(update={"lease_seconds": 1})
    expired = []
    while_tagging(lambda: (time.sleep(1.6), expired.append(school.do(jobs.expire))))
    school.add(EN.text)
    assert expired == [0]


def test_a_resource_that_keeps_killing_workers_fails_with_a_reason(school):
    resource_id = school.admin.add(EN.text)
    for _ in range(jobs.MOST_ATTEMPTS):
        claim(school, seconds=-1)
        school.do(jobs.expire)
    school.work()
    resource = school.admin.read(resource_id)
    assert (resource["status"], "3 times" in resource["error"]) == ("failed", True)


def test_a_fault_in_one_resource_costs_the_batch_nothing(school, monkeypatch):
    real = school.pipeline.tagger.tag

    def tag(texts, shelf):
        texts = list(texts)
        assert RU.text not in dict(texts), "a fault in the tagger"
        return real(texts, shelf)

    monkeypatch.setattr(school.pipeline.tagger, "tag", tag)
    ids = [school.admin.add(lesson.text) for lesson in (ZH, RU, EN)]
    school.work()
    assert [school.admin.read(key)["status"] for key in ids] == ["tagged", "failed", "tagged"]


def test_a_clean_stop_keeps_what_is_done_and_counts_no_attempt(school):
    first, *rest = add_many(school, 4)
    school.pipeline.stopping.set()
    school.pipeline.step("tagging")
    assert school.admin.found(status="tagged") == [first]
    again = claim(school)
    assert (again.resource_ids, again.attempts) == (tuple(rest), 1)


def test_an_edit_during_tagging_voids_the_older_result(school, while_tagging):
    resource_id = school.admin.add(EN.text, external_id="a")
    while_tagging(lambda: school.admin.add(RU.text, external_id="a"))
    school.pipeline.step("tagging")
    assert (school.admin.read(resource_id)["status"], school.admin.found(q=EN.word)) == ("queued", [])
    school.work()
    assert school.admin.read(resource_id)["language"] == "ru"


def test_a_deletion_or_a_correction_during_tagging_holds(school, while_tagging):
    deleted, corrected = add_many(school, 2)
    while_tagging(
        lambda: (
            school.admin.send("DELETE", f"/{deleted}"),
            school.admin.correct(corrected, confirm={"subject": "other"}),
        )
    )
    school.work()
    (item,) = school.admin.search(q=EN.word)["items"]
    assert (item["id"], item["subject"]["id"], item["status"]) == (corrected, "other", "tagged")


def test_a_file_that_hangs_its_reader_moves_to_the_long_queue_and_fails_there(school, monkeypatch):
    monkeypatch.setattr(opener, "_QUICK_SECONDS", 0.5)
    school.catalogue.settings = school.catalogue.settings.model_copy(update={"read_seconds": 1})
    hanging = school.admin.add_file(b"words", "a.txt")
    (stored,) = school.stored_files()
    stored.unlink()
    os.mkfifo(stored)
    other = school.admin.add(EN.text)
    school.pipeline.drain("tagging")
    assert (school.admin.found(status="tagged"), school.do(jobs.waiting_queues)) == ([other], ["long"])
    school.work()
    assert "too long" in school.admin.read(hanging)["error"]


def test_an_older_analysis_is_redone_in_the_background(school):
    stale, _ = school.add(EN.text), school.add(RU.text)
    older = update(resources).filter_by(id=stale).values(analysis_version=ANALYSIS_VERSION - 1)
    school.do(lambda connection: connection.execute(older))
    school.do(jobs.enqueue_stale, ANALYSIS_VERSION)
    assert school.admin.read(stale)["status"] == "tagged"
    assert claim(school).resource_ids == (stale,)


def test_health_shows_waiting_work_and_silent_workers(school):
    school.admin.add(EN.text)
    health = wait_for(
        lambda: (found := school.app.test_client().get("/healthz").json)["oldest_waiting_seconds"] and found
    )
    assert (health["status"], health["waiting"], health["alive"]["tagging"]) == ("degraded", 1, False)
