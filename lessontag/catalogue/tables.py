"""The catalogue's tables. Times are seconds since the epoch. The full-text index is in `fulltext`."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    column,
    true,
)

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_name)s_fkey",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "ix": "%(table_name)s_%(column_0_N_name)s_index",
    }
)

# SQLite numbers rows only in a column that is declared INTEGER.
Id = BigInteger().with_variant(Integer, "sqlite")


def _owned_by(name: str, table: str) -> Column[Any]:
    return Column(name, Id, ForeignKey(f"{table}.id", ondelete="CASCADE"), primary_key=True, autoincrement=False)


sources = Table(
    "sources",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("url", Text),  # of the LMS that it is
)

courses = Table(
    "courses",
    metadata,
    Column("id", Id, primary_key=True),
    Column("source_id", Id, ForeignKey("sources.id"), nullable=False),
    Column("name", Text, nullable=False),
    Column("title", Text),
    Column("age_min", Integer),
    Column("age_max", Integer),
    Column("curriculum", Text),
    UniqueConstraint("source_id", "name"),
)

# A person or an API key.
accounts = Table(
    "accounts",
    metadata,
    Column("id", Id, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("source_id", Id, ForeignKey("sources.id"), nullable=False),
    Column("created_at", Double, nullable=False),
)

memberships = Table("memberships", metadata, _owned_by("account_id", "accounts"), _owned_by("course_id", "courses"))

# Keys, invitations and browser sessions, as SHA-256 digests.
credentials = Table(
    "credentials",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("account_id", Id, ForeignKey("accounts.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("expires_at", Double),
)

files = Table(
    "files",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("size", BigInteger, nullable=False),
)

_NEEDS_OCR = column("needs_ocr", Boolean) == true()

resources = Table(
    "resources",
    metadata,
    Column("id", Id, primary_key=True),
    Column("source_id", Id, ForeignKey("sources.id"), nullable=False),
    Column("external_id", Text),
    Column("course_id", Id, ForeignKey("courses.id"), index=True),
    Column("owner_id", Id, ForeignKey("accounts.id"), nullable=False),
    Column("parent_id", Id, ForeignKey("resources.id", ondelete="CASCADE")),
    Column("root_id", Id, index=True),  # the upload that it is a part of, however deep
    Column("example_id", Text, index=True),  # the labelled record that it was made from
    Column("section", Text),  # the headings or folders above it
    Column("part", Text),  # what names it within its parent
    Column("position", Integer),  # within its parent
    Column("number", Text),  # as its parent writes it
    Column("dropped", JSON(none_as_null=True)),  # the names and files' digests of the parts that a person deleted
    Column("kind", Text, nullable=False, default="document"),
    Column("split", Boolean),  # the uploader's word on whether it is an exam paper
    Column("shared", Boolean, nullable=False, default=False),
    Column("guarded", Boolean, nullable=False, default=False),  # its file may hold students' data
    Column("title", Text),
    Column("own_title", Text),  # as its file or its package states it
    Column("description", Text),
    Column("author", Text, index=True),
    Column("publication", Text, index=True),
    Column("url", Text),
    Column("year", Integer),  # as its uploader gave it, or else that of its upload
    Column("text_digest", BigInteger, index=True),  # the same for identical copies
    Column("curriculum", Text),
    Column("filename", Text),
    Column("encoding", Text),
    Column("file_digest", Text, ForeignKey("files.digest"), index=True),
    Column("status", Text, nullable=False),  # queued, tagged or failed; `working` while a package's members wait
    Column("error", Text),
    Column("notice", Text),
    Column("needs_ocr", Boolean, nullable=False, default=False),
    Column("language", Text),
    Column("analysis_version", Integer),
    Column("created_at", Double, nullable=False),
    Column("updated_at", Double, nullable=False),
    # A copy of what the labels say, so that a search filters and counts with no join.
    Column("subject", Text),
    Column("age_min", Integer),
    Column("age_max", Integer),
    Column("age_sure", Boolean),
    Column("points", Text),  # CURRICULUM:ID, one a line
    UniqueConstraint("source_id", "external_id"),
    UniqueConstraint("parent_id", "part"),
    Index("resources_needs_ocr_index", "id", sqlite_where=_NEEDS_OCR, postgresql_where=_NEEDS_OCR),
    sqlite_autoincrement=True,  # a deleted resource's id is never given to another
)

texts = Table(
    "texts",
    metadata,
    _owned_by("resource_id", "resources"),
    Column("text", Text, nullable=False),
    Column("places", JSON(none_as_null=True)),  # where each page, slide or question starts
    Column("notice", Text),  # what its reader could not read
)

_DECIDED = column("decided_at").is_not(None)

labels = Table(
    "labels",
    metadata,
    _owned_by("resource_id", "resources"),
    Column("facet", Text, primary_key=True),
    Column("value", Text, primary_key=True),
    Column("status", Text, nullable=False),
    Column("confidence", Double, nullable=False),
    Column("evidence", JSON, nullable=False),
    Column("places", JSON(none_as_null=True)),
    Column("model_version", Text),
    Column("decided_by", Id, ForeignKey("accounts.id")),
    Column("decided_at", Double),
    Index("labels_decided_index", "decided_at", sqlite_where=_DECIDED, postgresql_where=_DECIDED),
    Index(None, "value", "resource_id"),
)

# What people and keys did to a resource's labels or details.
changes = Table(
    "changes",
    metadata,
    Column("id", Id, primary_key=True),
    Column("resource_id", Id, ForeignKey("resources.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("account_id", Id, ForeignKey("accounts.id"), nullable=False),
    Column("course_id", Id, ForeignKey("courses.id")),  # that the resource was in just before
    Column("kind", Text, nullable=False),
    Column("before", JSON, nullable=False),
    Column("after", JSON, nullable=False),
    Column("made_at", Double, nullable=False),
    Column("undone_at", Double),
    Column("retagged", Boolean, nullable=False, default=False),  # since, so the guesses in `before` are out of date
    sqlite_autoincrement=True,
)

# What the tagger had said of each label that a person then judged. Whether it was right is read from the labels.
verdicts = Table(
    "verdicts",
    metadata,
    _owned_by("resource_id", "resources"),
    Column("facet", Text, primary_key=True),
    Column("value", Text, primary_key=True),
    Column("said", Text, nullable=False),  # applied, suggested or missed
    Column("change_id", Id, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    _owned_by("resource_id", "resources"),
    Column("queue", Text, nullable=False),
    Column("priority", Integer, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("token", Text, index=True),
    Column("lease_until", Double),
    Column("queued_at", Double, nullable=False),
    Index(None, "queue", "priority", "resource_id"),
)

# When each worker and sweeper was last alive.
pulses = Table(
    "pulses",
    metadata,
    Column("part", Text, primary_key=True),
    Column("host", Text, primary_key=True),
    Column("seen_at", Double, nullable=False),
)

# A school's own curricula, and the built-in ones that it has switched off or on.
curricula = Table(
    "curricula",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("enabled", Boolean, nullable=False),
    Column("revision", Integer, nullable=False),
)

points = Table(
    "points",
    metadata,
    _owned_by("curriculum_id", "curricula"),
    Column("id", Text, primary_key=True),
    Column("parent_id", Text),
    Column("position", Integer, nullable=False),
    Column("name", Text, nullable=False),
    Column("aliases", JSON, nullable=False),
    Column("terms", JSON, nullable=False),
    Column("requires", JSON, nullable=False, default=()),
    Column("subject", Text),
    Column("age_min", Integer),
    Column("age_max", Integer),
    Column("retired", Boolean, nullable=False),
)

# Labelled texts that were given for training. Corrections are not copied here: they are read from the labels.
examples = Table(
    "examples",
    metadata,
    Column("id", Text, primary_key=True),
    Column("subject", Text, index=True),
    Column("record", JSON, nullable=False),
    Column("added_at", Double, nullable=False),
)

# Each training: queued, working, then done, refused or failed. A done one is a model that can be made live.
versions = Table(
    "versions",
    metadata,
    Column("id", Id, primary_key=True),
    Column("cause", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("method", Text),
    Column("curriculum", Text),
    Column("live", Boolean, nullable=False, default=False),
    Column("examples", Integer),
    Column("checks", JSON(none_as_null=True)),
    Column("reason", Text),
    Column("attempts", Integer, nullable=False, default=0),
    Column("token", Text),
    Column("lease_until", Double),
    Column("created_at", Double, nullable=False),
    Column("read_at", Double),  # when it read the examples
    Column("ended_at", Double),
    sqlite_autoincrement=True,
)

retaggings = Table(
    "retaggings",
    metadata,
    Column("id", Id, primary_key=True),
    Column("total", Integer, nullable=False),
    Column("started_at", Double, nullable=False),
)
