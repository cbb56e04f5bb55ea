import json
import socket
import subprocess
from contextlib import ExitStack, suppress

from tests import documents
from tests.lessons import LESSONS
from tests.running import Client, environment, lessontag
from tests.servers import wait_for


def test_a_document_in_each_language_is_found_under_its_age_and_not_under_another(serve, addresses):
    service = serve(**addresses)
    files = (("运动.pptx", documents.slides), ("урок.docx", documents.word), ("rule.pdf", documents.pdf))
    with service.client("lms") as client:
        for lesson, (name, make) in zip(LESSONS, files, strict=True):
            resource = client.settled(client.upload(files={"file": (name, make(lesson.text))}))
            assert (resource["language"], resource["filename"]) == (lesson.language, name)
            assert (resource["subject"]["id"], resource["subject"]["status"]) == (lesson.subject, "applied")
            assert any(lesson.point in p["name"] for p in resource["points"] if p["status"] == "applied")
            found = client.search(q=lesson.word, age=lesson.right_age, subject=lesson.subject)["items"]
            assert [item["id"] for item in found] == [resource["id"]]
            assert client.search(q=lesson.word, age=lesson.wrong_age)["total"] == 0
    assert service.log.read_text().startswith("\nLessontag is running")


def test_each_start_prints_a_link_and_a_curl_line_that_work_on_a_free_port(serve):
    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(socket.create_server(("127.0.0.1", 8000)))
        links = set()
        for count in (1, 2):
            service = serve(arguments=())
            assert not service.address.endswith(":8000")
            links.add(service.link)
            uploaded = json.loads(subprocess.run(service.curl, shell=True, capture_output=True, check=True).stdout)
            with Client(service.address) as browser:
                assert "Sign out" in browser.get(service.link).text
                assert browser.settled(uploaded["id"])["subject"]["id"] == "biology"
                assert browser.search(age=12)["total"] == count
            assert lessontag(service.env, "invite", "teacher").stdout.startswith(f"{service.address}/signin/")
            service.close()
        assert len(links) == 2


def test_a_chosen_port_that_is_busy_is_an_error(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = lessontag(environment(tmp_path), "serve", "--port", taken.getsockname()[1], check=False)
    assert (done.returncode, "is busy" in done.stderr) == (1, True)


def test_the_demo_is_tagged_by_the_pipeline_and_can_be_removed(serve, tmp_path):
    lessontag(environment(tmp_path / "home"), "demo")
    service = serve()
    with service.client("author") as client:
        assert client.search(status="tagged")["facets"]["language"] == {"en": 12, "ru": 12, "zh": 12}
        lessontag(service.env, "demo")
        wait_for(lambda: client.search(status="tagged")["total"] == 36)
        own = client.upload(json={"text": "Our own lesson."})
        lessontag(service.env, "demo", "--remove")
        assert [item["id"] for item in client.search()["items"]] == [own]
