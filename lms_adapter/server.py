"""The adapter under gunicorn: `python -m lms_adapter.server ADDRESS`."""

import os
import sys

from flask import Flask
from gunicorn.app.base import BaseApplication

from lessontag.processes import prepare_process
from lessontag.settings import load_settings
from lms_adapter.app import create_app

_MOST_PROCESSES = 4


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, address: str) -> None:
        self._address = address
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": self._address,
            "worker_class": "gthread",
            "workers": min(max((os.cpu_count() or 1) // 2, 1), _MOST_PROCESSES),
            "threads": 8,
            "graceful_timeout": 5,
            "limit_request_line": 8190,
            "loglevel": "warning",
            # gunicorn would trust loopback. `PublicAddress` alone decides whose forwarded headers count.
            "forwarded_allow_ips": "",
            "control_socket_disable": True,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return create_app(load_settings())


if __name__ == "__main__":
    prepare_process()
    _Server(sys.argv[1]).run()
