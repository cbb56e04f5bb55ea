import shutil
from contextlib import closing

from tests import documents, scans
from tests.lessons import EN, RU
from tests.running import Service, environment, lessontag
from tests.servers import wait_for


def test_files_wait_for_ocr_and_a_long_scan_holds_up_nothing(tmp_path):
    (programs := tmp_path / "bin").mkdir()
    env = environment(tmp_path / "home") | {"PATH": str(programs)}
    page = scans.page(RU.text, width=1000)
    (photo := tmp_path / "photo.png").write_bytes(scans.saved(page))
    refused = lessontag(env, "text", photo, check=False)
    assert (refused.returncode, "make ocr" in refused.stderr) == (1, True)

    with closing(Service(env)) as service, service.client() as client:
        scan = client.upload(files={"file": ("photo.png", photo.read_bytes())})
        mixed = client.upload(files={"file": ("mixed.pdf", documents.pdf(EN.text, None))})
        waiting = client.settled(scan)
        assert (waiting["status"], waiting["subject"], "make ocr" in waiting["error"]) == ("failed", None, True)
        assert "make ocr" in str(client.settled(mixed))

        (programs / "tesseract").symlink_to(shutil.which("tesseract"))
        wait_for(lambda: client.read(scan)["status"] == "tagged")
        assert client.read(scan)["subject"]["id"] == RU.subject
        assert [each["id"] for each in client.search(q=RU.word)["items"]] == [scan]
        wait_for(lambda: (found := client.read(mixed))["status"] == "tagged" and "make ocr" not in str(found))

        book = client.upload(files={"file": ("book.pdf", scans.pdf(*[page] * 40))})
        worker = service.part("ocr")
        wait_for(lambda: len(worker.children(recursive=True)) > 1)  # its reader, and Tesseract
        worksheet = client.settled(client.upload(files={"file": ("sheet.docx", documents.word(EN.text))}))
        assert (worksheet["subject"]["id"], client.read(book)["status"]) == (EN.subject, "working")
