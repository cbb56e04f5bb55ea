"""Settings, from `LESSONTAG_*` environment variables."""

from ipaddress import ip_network
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from lessontag.errors import InvalidError

USUAL_PORT = 8000


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="LESSONTAG_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("lessontag"))
    database_url: str | None = Field(default=None, pattern=r"^(postgres(ql)?(\+psycopg)?|sqlite)://")
    broker_url: str | None = Field(default=None, pattern=r"^rediss?://")
    public_url: str | None = Field(default=None, pattern=r"^https?://[^/?#\s]+[^?#\s]*$")
    trusted_proxies: Annotated[tuple[str, ...], NoDecode] = ()
    max_upload_mb: int = Field(default=4096, ge=1)
    read_seconds: int = Field(default=300, ge=1)
    ocr_seconds: int = Field(default=7200, ge=1)
    read_memory_mb: int = Field(default=2048, ge=256)
    learn_after_seconds: float = Field(default=60, ge=0)
    learn: bool = True
    lease_seconds: float = Field(default=20, ge=1)

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @field_validator("trusted_proxies", mode="before")
    @classmethod
    def _networks(cls, value: str | tuple[str, ...]) -> tuple[str, ...]:
        names = value.replace(",", " ").split() if isinstance(value, str) else value
        return tuple(str(ip_network(name, strict=False)) for name in names)

    @property
    def embedded_database(self) -> Path:
        return self.home / "catalogue.db"

    @property
    def path_prefix(self) -> str:
        """The public address's sub-path, without a trailing slash."""
        return urlsplit(self.public_url or "").path.rstrip("/")

    def folder(self, name: str = "") -> Path:
        """A folder in the home, made on first use. Only its owner can enter a new home."""
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.home / name).mkdir(mode=0o700, exist_ok=True)
        return self.home / name

    def address(self) -> str:
        """Where people reach the service: the public address, or else where it last listened."""
        if self.public_url:
            return self.public_url.rstrip("/")
        noted = self.home / "address"
        return noted.read_text() if noted.exists() else f"http://127.0.0.1:{USUAL_PORT}"

    def note_address(self, address: str) -> None:
        (self.folder() / "address").write_text(address)


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # Values are left out of the message: a database address holds a password.
        faults = (f"LESSONTAG_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
        raise InvalidError("; ".join(faults)) from None
