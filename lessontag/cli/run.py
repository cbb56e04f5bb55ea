"""`lessontag run` and `lessontag alive`: one part of the service, for a container or a service manager."""

import os
import socket
import sys

import click

from lessontag.cli.opening import transaction

_PARTS = {
    "adapter": ["lms_adapter.server"],
    "tagging": ["workers.worker", "tagging"],
    "long": ["workers.worker", "long"],
    "ocr": ["workers.worker", "ocr"],
    "sweeper": ["workers.sweeper"],
}
PARTS = tuple(_PARTS)


def part_command(part: str, address: str) -> list[str]:
    # -P: a folder called `workers` in the working folder must not stand in for ours.
    return [sys.executable, "-P", "-m", *_PARTS[part], *([address] if part == "adapter" else [])]


def part_environment() -> dict[str, str]:
    # A worker's arrays are small, so BLAS threads would only take cores from the other parts.
    return {"OPENBLAS_NUM_THREADS": "1", **os.environ}


@click.command("run")
@click.argument("part", type=click.Choice(PARTS))
@click.option("--host", default="127.0.0.1", show_default=True, help="Where the adapter listens.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
def command(part: str, host: str, port: int) -> None:
    """Migrate, then run one part of the service: the adapter, a worker of one queue, or the sweeper."""
    with transaction():
        pass
    arguments = part_command(part, f"[{host}]:{port}" if ":" in host else f"{host}:{port}")
    os.execve(arguments[0], arguments, part_environment())


@click.command()
@click.argument("part", type=click.Choice(PARTS[1:]))
def alive(part: str) -> None:
    """Exit with 0 if a worker or the sweeper has been alive on this host in the last half minute."""
    from lessontag.catalogue.health import alive_parts

    with transaction() as connection:
        if part not in alive_parts(connection, socket.gethostname()):
            raise click.ClickException(f"'{part}' is not running on this host.")
