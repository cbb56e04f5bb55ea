"""No Docker engine is needed: Compose checks the file, and its commands run here as processes."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

from tests.lessons import RU
from tests.running import Client, environment, lessontag
from tests.servers import QUIET, free_port, wait_for

ROOT = Path(__file__).parents[2]


def compose_config(**variables):
    command = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    options = ["config"]
    env = {"PATH": os.environ["PATH"], "POSTGRES_PASSWORD": "", **variables}
    return subprocess.run([*command, *options], cwd=ROOT, env=env, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    done = compose_config(POSTGRES_PASSWORD="chosen")
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)["services"]


def test_there_is_no_default_password():
    done = compose_config()
    assert (done.returncode != 0, "POSTGRES_PASSWORD" in done.stderr) == (True, True)


def test_only_the_adapter_is_published_and_everything_has_a_health_check(services):
    assert [name for name, service in services.items() if service.get("ports")] == ["adapter"]
    assert "127.0.0.1" in str(services["adapter"]["ports"])
    assert [name for name, service in services.items() if not service.get("healthcheck")] == []
    assert [name for name, service in services.items() if not service.get("volumes")] == ["redis"]


def test_the_commands_tag_an_upload_and_pass_their_health_checks(services, tmp_path, postgres, redis):
    port = free_port()
    ours = {name: service for name, service in services.items() if "build" in service}
    env = ours["adapter"]["environment"] | environment(
        tmp_path / "data", database_url=postgres.new_database(), broker_url=redis.new_database()
    )
    env["PATH"] = f"{Path(sys.executable).parent}:{env['PATH']}"

    def here(command):
        return [word.replace("8000", str(port)).replace("0.0.0.0", "127.0.0.1") for word in command]

    def is_healthy(service):
        return subprocess.run(here(service["healthcheck"]["test"][1:]), env=env, **QUIET).returncode == 0

    assert not any(map(is_healthy, ours.values()))
    with ExitStack() as stack:
        for name in (*ours, "worker"):
            process = stack.enter_context(subprocess.Popen(here(ours[name]["command"]), env=env, cwd=tmp_path))
            stack.callback(process.terminate)
        wait_for(lambda: all(map(is_healthy, ours.values())), 90)
        key = lessontag(env, "key", "create", "moodle", "--role", "lms").stdout.strip()
        client = stack.enter_context(Client(f"http://127.0.0.1:{port}", key))
        resource = client.settled(client.upload(files={"file": ("a.txt", RU.text.encode("cp1251"))}))
        assert resource["subject"]["id"] == RU.subject
