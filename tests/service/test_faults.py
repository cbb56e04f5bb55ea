import json
import time
from contextlib import closing

import psutil
import pytest

from tests.lessons import EN, LESSONS
from tests.servers import Postgres, Redis, wait_for

COUNT = 450


def start_backfill(client):
    lines = (json.dumps({"text": LESSONS[number % 3].text * 8, "priority": "backfill"}) for number in range(COUNT))
    assert client.api("POST", "/batch", data="\n".join(lines)).status_code == 202
    wait_for(lambda: client.search(status="working", limit=1)["total"], pause=0)


def wait_until_all_are_tagged(client):
    wait_for(lambda: client.search(status="tagged", limit=1).get("total") == COUNT, pause=0.2)
    assert client.search()["facets"]["language"] == dict.fromkeys(("en", "ru", "zh"), COUNT // 3)


def running(processes):
    def is_running(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(is_running, processes))


@pytest.mark.parametrize(
    ("addresses", "ending"), [("cluster", "ctrl-c"), ("embedded", "kill -9")], indirect=["addresses"]
)
def test_a_stop_leaves_no_process_and_a_restart_finishes_the_work(serve, addresses, ending):
    service = serve(lease_seconds=2, **addresses)
    with service.client() as client:
        processes = service.descendants()
        start_backfill(client)
    if ending == "ctrl-c":
        assert service.close() == 0
        assert running(processes) == []
        assert "Traceback" not in service.log.read_text()
    else:
        service.process.kill()
        wait_for(lambda: not running(processes), 20)
    with serve(lease_seconds=2, **addresses).client() as client:
        wait_until_all_are_tagged(client)


def test_a_killed_worker_is_replaced_and_its_batch_is_done(serve, addresses):
    service = serve(lease_seconds=2, **addresses)
    with service.client() as client:
        worker = service.part("tagging")
        start_backfill(client)
        worker.kill()
        wait_until_all_are_tagged(client)
    assert "'tagging' stopped" in service.log.read_text()


def test_an_upload_succeeds_while_redis_is_down_and_is_tagged_when_it_is_back(serve, postgres):
    with closing(Redis()) as redis:
        service = serve(database_url=postgres.new_database(), broker_url=redis.new_database())
        with service.client() as client:
            client.settled(client.upload(json={"text": EN.text}))
            for _ in range(2):
                redis.close()
                time.sleep(0.5)
                resource_id = client.upload(json={"text": EN.text})
                time.sleep(2)
                assert client.read(resource_id)["status"] == "queued"
                redis.start()
                assert client.settled(resource_id)["subject"]["id"] == EN.subject
        service.close()


def test_the_service_starts_and_stops_without_redis(serve, postgres):
    with closing(Redis()) as redis:
        address = redis.new_database()
    service = serve(database_url=postgres.new_database(), broker_url=address)
    with service.client() as client:
        assert client.read(client.upload(json={"text": EN.text}))["status"] == "queued"
    processes = service.descendants()
    assert (service.close(), running(processes)) == (0, [])


def test_work_goes_on_after_postgres_restarts(serve, redis):
    with closing(Postgres()) as postgres:
        service = serve(database_url=postgres.new_database(), broker_url=redis.new_database(), lease_seconds=2)
        with service.client() as client:
            start_backfill(client)
            postgres.stop()
            refused = client.api("POST", json={"text": EN.text})
            assert (refused.status_code, client.get(f"{service.address}/healthz").status_code) == (503, 503)
            assert str(postgres.port) not in refused.text
            postgres.start()
            wait_until_all_are_tagged(client)
        service.close()
