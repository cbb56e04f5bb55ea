import json
import re
import subprocess
import sys
import sysconfig
import zipfile
from contextlib import closing
from pathlib import Path

from tests.lessons import RU
from tests.running import Client, Service, environment, lessontag

ROOT = Path(__file__).parents[2]

# Loaded by every process of the installed copy: a connection that leaves the machine is an error.
NO_NETWORK = """
import sys
def refuse(event, arguments):
    address = arguments[1] if event == "socket.connect" else arguments if event == "socket.getaddrinfo" else None
    if isinstance(address, tuple) and address[0] not in ("127.0.0.1", "localhost"):
        raise RuntimeError(f"reached for {address[0]}")
sys.addaudithook(refuse)
"""


def test_the_wheel_serves_and_tags_outside_the_checkout_with_no_network(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    (site,) = (tmp_path / "venv").glob("lib/*/site-packages")
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    # The libraries come from this environment, whose own link to the checkout is not followed.
    (site / "libraries.pth").write_text(f"{sysconfig.get_path('purelib')}\nimport no_network\n")
    (site / "no_network.py").write_text(NO_NETWORK)
    python, env = tmp_path / "venv/bin/python", environment(tmp_path / "home")
    where = lessontag(env, command=(python, "-c", "import lessontag; print(lessontag.__file__)")).stdout
    assert where.startswith(str(site))

    command = (python, "-m", "lessontag.cli")
    (tmp_path / "lesson.txt").write_text(RU.text)
    labels = json.loads(lessontag(env, "tag", tmp_path / "lesson.txt", "--json", command=command).stdout)
    assert labels["subject"]["id"] == RU.subject
    with closing(Service(env, command=command)) as service, Client(service.address) as browser:
        lessontag(env, "demo", command=command)
        page = browser.get(service.link).text
        assert "36 resources" in page
        assert {browser.get(service.address + path).status_code for path in re.findall('"(/static/.+?)"', page)} == {
            200
        }
        with service.client() as client:
            resource = client.settled(client.upload(files={"file": ("a.md", RU.text)}))
        assert resource["subject"]["id"] == RU.subject
    assert "reached for" not in service.log.read_text()
