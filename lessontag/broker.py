"""How Celery reaches the broker: Redis, or a folder in the home."""

import json
import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem

from lessontag.settings import Settings

TAG_TASK = "lessontag.tag"


class _FolderChannel(filesystem.Channel):
    def _put(self, queue: str, payload: object, **kwargs: object) -> None:  # type: ignore[override]
        """kombu writes a message in place, and a worker that meets it half written stops. Rename it in."""
        name = f"{time.time_ns()}_{uuid.uuid4()}"
        draft = Path(self.data_folder_out, f"{name}.draft")
        draft.write_text(json.dumps(payload))
        draft.rename(draft.with_name(f"{name}.{queue}.msg"))


class FolderTransport(filesystem.Transport):
    Channel = _FolderChannel


def celery_config(settings: Settings) -> dict[str, Any]:
    """A message carries nothing that must not be lost, so nothing waits, retries or is kept."""
    config = {
        "task_ignore_result": True,
        "task_publish_retry": False,
        "broker_connection_timeout": 1,
        "broker_connection_retry_on_startup": True,
        "broker_connection_max_retries": None,
        "broker_channel_error_retry": True,
        "worker_prefetch_multiplier": 1,
        "worker_enable_remote_control": False,
        "worker_cancel_long_running_tasks_on_connection_loss": False,
    }
    if settings.broker_url:
        options = {
            "socket_connect_timeout": 1,
            "socket_timeout": 5,
            "socket_keepalive": True,
            "max_retries": 0,
        }
        return config | {"broker_url": settings.broker_url, "broker_transport_options": options}
    messages, control = str(settings.folder("queue")), str(settings.folder("queue/control"))
    folders = {"data_folder_in": messages, "data_folder_out": messages, "control_folder": control}
    return config | {
        "broker_url": "filesystem://localhost",
        "broker_transport": f"{__name__}:FolderTransport",
        "broker_transport_options": folders | {"polling_interval": 0.02},
    }
