import pytest

from tests.learning.material import texts
from tests.servers import wait_for


@pytest.mark.parametrize("addresses", ["cluster"], indirect=True)
def test_running_workers_learn_from_corrections_and_follow_a_rollback(serve, addresses):
    service = serve(**addresses, learn_after_seconds=1)
    workers = {service.part(queue).pid for queue in ("tagging", "long")}
    with service.client() as client:

        def subject():
            return client.settled(client.upload(json={"text": texts("boats", 1, seed=1)[0]}))["subject"]["id"]

        shipped, models = subject(), f"{service.address}/api/v1/models"
        for key in [client.settled(client.upload(json={"text": text}))["id"] for text in texts("boats", 6)]:
            assert client.api("PATCH", f"/{key}/labels", json={"confirm": {"subject": "geography"}}).ok
        wait_for(lambda: any(each["live"] and each["examples"] == 6 for each in client.get(models).json()["items"]))
        assert shipped != subject() == "geography"
        assert client.put(f"{models}/live", json={"id": 0}).ok
        assert subject() == shipped
    assert {service.part(queue).pid for queue in ("tagging", "long")} == workers
