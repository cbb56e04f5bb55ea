"""What the sections share. Each costly thing is made when a section first needs it."""

import sys
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import chain, count, zip_longest

from benchmarks import corpora
from benchmarks.client import Client
from benchmarks.plain import launching, training
from tests.running import Service, environment, lessontag
from tests.servers import Postgres, Redis

EMBEDDED, CLUSTER = "embedded", "Postgres and Redis"


class Bench:
    def __init__(self, folder_of_corpora, scale, folder, servers):
        self.folder = folder
        self._corpora, self._scale, self._servers = folder_of_corpora, scale, servers
        self._numbers = count()

    def scaled(self, size, least=5):
        return max(round(size * self._scale), least)

    @cached_property
    def texts(self):
        records = corpora.read(self._corpora / "check")
        return {code: [row["text"] for row in records if row["language"] == code] for code in corpora.LANGUAGES}

    @cached_property
    def mixed_texts(self):
        """The languages in turn, for as long as each lasts."""
        return [text for text in chain.from_iterable(zip_longest(*self.texts.values())) if text]

    @cached_property
    def plain_models(self):
        print("Training the plain pipeline…", file=sys.stderr)
        records = corpora.read(self._corpora / "open")
        training.train(records[: self.scaled(len(records), least=2000)], self.folder)
        return self.folder

    @cached_property
    def _postgres(self):
        return self._servers.enter_context(closing(Postgres(durable=True)))

    @cached_property
    def _redis(self):
        return self._servers.enter_context(closing(Redis()))

    def new_school(self, size=EMBEDDED):
        """The environment of an empty Lessontag."""
        home = self.folder / f"home-{next(self._numbers)}"
        if size == EMBEDDED:
            return environment(home)
        return environment(home, database_url=self._postgres.new_database(), broker_url=self._redis.new_database())

    @contextmanager
    def lessontag(self, size):
        """A client of a new, warmed service."""
        env = self.new_school(size)
        key = lessontag(env, "key", "create", "bench", "--role", "admin").stdout.strip()
        with closing(Service(env)) as service, closing(Client(service.address, key)) as client:
            yield _warmed(client)

    @contextmanager
    def plain(self):
        """The same, of the plain service."""
        places = self.plain_models, self._postgres.new_database(), self._redis.new_database()
        with launching.service(*places) as address, closing(Client(address)) as client:
            yield _warmed(client)


def _warmed(client):
    for text in (*corpora.WARM_UP.values(), corpora.DOUBTFUL):
        client.labelled(client.post_text(text))
    return client
