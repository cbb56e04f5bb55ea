"""`lessontag serve`"""

import errno
import json
import shlex
import socket
import time
from contextlib import closing
from typing import TYPE_CHECKING

import click

from lessontag.cli.invite import sign_in_link
from lessontag.errors import UnavailableError

if TYPE_CHECKING:
    from lessontag.catalogue.store import Catalogue

_SAMPLE = {
    "title": "Year 8: photosynthesis",
    "text": "Plants make glucose by photosynthesis. Chlorophyll in the chloroplasts of a leaf absorbs light, "
    "and carbon dioxide enters through the stomata.",
}


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in.")
@click.option("--port", type=click.IntRange(0, 65535), help="By default 8000, or the next port that is free.")
def command(host: str, port: int | None) -> None:
    """Migrate, then run the web service, the workers and the sweeper until stopped."""
    from lessontag.catalogue.health import PARTS, alive_parts
    from lessontag.catalogue.store import Catalogue
    from lessontag.cli.supervisor import Supervisor
    from lessontag.settings import USUAL_PORT, load_settings

    settings, started = load_settings(), time.time()
    # A proxy forwards to one port, so behind one no other will do.
    usual = range(USUAL_PORT, USUAL_PORT + (1 if settings.public_url else 100))
    with (
        _listen(host, usual if port is None else range(port, port + 1)) as listener,
        closing(Catalogue(settings)) as catalogue,
    ):
        reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        settings.note_address(
            f"http://{f'[{reachable}]' if ':' in reachable else reachable}:{listener.getsockname()[1]}"
        )

        def is_ready() -> bool:
            with catalogue.database.reading() as connection:
                return alive_parts(connection, socket.gethostname(), started).issuperset(PARTS)

        Supervisor(listener).run(is_ready, lambda: _announce(catalogue))


def _listen(host: str, ports: range) -> socket.socket:
    for port in ports:
        try:
            return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise UnavailableError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
    raise UnavailableError(f"Port {ports[0]} is busy. Choose another with --port.")


def _announce(catalogue: Catalogue) -> None:
    from lessontag.catalogue import accounts

    with catalogue.database.writing() as connection:
        link = sign_in_link(accounts.invite(connection, "Administrator", "admin"))
        key = accounts.create_key(connection, "trial", "author", seconds=accounts.DAY)
    address = catalogue.settings.address()
    curl = ["curl", "-H", f"Authorization: Bearer {key}", "-H", "Content-Type: application/json"]
    curl += ["-d", json.dumps(_SAMPLE), f"{address}/api/v1/resources"]
    click.echo(
        f"\nLessontag is running at {address} (Ctrl-C stops it).\n\n"
        f"Sign in with this one-time link:\n  {link}\n\n"
        f"Or upload from a terminal. This key lasts a day; `lessontag key create` makes one that stays.\n"
        f"  {shlex.join(curl)}\n"
    )
