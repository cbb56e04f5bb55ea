"""The first catalogue."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "curricula",
        sa.Column("id", Id, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("enabled", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("curricula_pkey")),
        sa.UniqueConstraint("name", name=op.f("curricula_name_key")),
    )
    op.create_table(
        "examples",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=True),
        sa.Column("record", sa.JSON(), nullable=False),
        sa.Column("added_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("examples_pkey")),
    )
    op.create_index(op.f("examples_subject_index"), "examples", ["subject"], unique=False)
    op.create_table(
        "files",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("files_pkey")),
    )
    op.create_table(
        "pulses",
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("seen_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("part", "host", name=op.f("pulses_pkey")),
    )
    op.create_table(
        "retaggings",
        sa.Column("id", Id, nullable=False),
        sa.Column("total", sa.Integer(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("retaggings_pkey")),
    )
    op.create_table(
        "sources",
        sa.Column("id", Id, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("sources_pkey")),
        sa.UniqueConstraint("name", name=op.f("sources_name_key")),
    )
    op.create_table(
        "versions",
        sa.Column("id", Id, nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("method", sa.Text(), nullable=True),
        sa.Column("curriculum", sa.Text(), nullable=True),
        sa.Column("live", sa.Boolean(), nullable=False),
        sa.Column("examples", sa.Integer(), nullable=True),
        sa.Column("checks", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("token", sa.Text(), nullable=True),
        sa.Column("lease_until", sa.Double(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("read_at", sa.Double(), nullable=True),
        sa.Column("ended_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("versions_pkey")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "accounts",
        sa.Column("id", Id, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("source_id", Id, nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name=op.f("accounts_source_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("accounts_pkey")),
    )
    op.create_table(
        "courses",
        sa.Column("id", Id, nullable=False),
        sa.Column("source_id", Id, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=True),
        sa.Column("age_min", sa.Integer(), nullable=True),
        sa.Column("age_max", sa.Integer(), nullable=True),
        sa.Column("curriculum", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name=op.f("courses_source_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("courses_pkey")),
        sa.UniqueConstraint("source_id", "name", name=op.f("courses_source_id_name_key")),
    )
    op.create_table(
        "points",
        sa.Column("curriculum_id", Id, autoincrement=False, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("parent_id", sa.Text(), nullable=True),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("aliases", sa.JSON(), nullable=False),
        sa.Column("terms", sa.JSON(), nullable=False),
        sa.Column("requires", sa.JSON(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=True),
        sa.Column("age_min", sa.Integer(), nullable=True),
        sa.Column("age_max", sa.Integer(), nullable=True),
        sa.Column("retired", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["curriculum_id"], ["curricula.id"], name=op.f("points_curriculum_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("curriculum_id", "id", name=op.f("points_pkey")),
    )
    op.create_table(
        "credentials",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("account_id", Id, nullable=False),
        sa.Column("expires_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("credentials_account_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", name=op.f("credentials_pkey")),
    )
    op.create_index(op.f("credentials_account_id_index"), "credentials", ["account_id"], unique=False)
    op.create_table(
        "memberships",
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("course_id", Id, autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("memberships_account_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name=op.f("memberships_course_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("account_id", "course_id", name=op.f("memberships_pkey")),
    )
    op.create_table(
        "resources",
        sa.Column("id", Id, nullable=False),
        sa.Column("source_id", Id, nullable=False),
        sa.Column("external_id", sa.Text(), nullable=True),
        sa.Column("course_id", Id, nullable=True),
        sa.Column("owner_id", Id, nullable=False),
        sa.Column("parent_id", Id, nullable=True),
        sa.Column("root_id", Id, nullable=True),
        sa.Column("example_id", sa.Text(), nullable=True),
        sa.Column("section", sa.Text(), nullable=True),
        sa.Column("part", sa.Text(), nullable=True),
        sa.Column("position", sa.Integer(), nullable=True),
        sa.Column("number", sa.Text(), nullable=True),
        sa.Column("dropped", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("split", sa.Boolean(), nullable=True),
        sa.Column("shared", sa.Boolean(), nullable=False),
        sa.Column("guarded", sa.Boolean(), nullable=False),
        sa.Column("title", sa.Text(), nullable=True),
        sa.Column("own_title", sa.Text(), nullable=True),
        sa.Column("description", sa.Text(), nullable=True),
        sa.Column("author", sa.Text(), nullable=True),
        sa.Column("publication", sa.Text(), nullable=True),
        sa.Column("url", sa.Text(), nullable=True),
        sa.Column("year", sa.Integer(), nullable=True),
        sa.Column("text_digest", sa.BigInteger(), nullable=True),
        sa.Column("curriculum", sa.Text(), nullable=True),
        sa.Column("filename", sa.Text(), nullable=True),
        sa.Column("encoding", sa.Text(), nullable=True),
        sa.Column("file_digest", sa.Text(), nullable=True),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("notice", sa.Text(), nullable=True),
        sa.Column("needs_ocr", sa.Boolean(), nullable=False),
        sa.Column("language", sa.Text(), nullable=True),
        sa.Column("analysis_version", sa.Integer(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("updated_at", sa.Double(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=True),
        sa.Column("age_min", sa.Integer(), nullable=True),
        sa.Column("age_max", sa.Integer(), nullable=True),
        sa.Column("age_sure", sa.Boolean(), nullable=True),
        sa.Column("points", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name=op.f("resources_course_id_fkey")),
        sa.ForeignKeyConstraint(["file_digest"], ["files.digest"], name=op.f("resources_file_digest_fkey")),
        sa.ForeignKeyConstraint(["owner_id"], ["accounts.id"], name=op.f("resources_owner_id_fkey")),
        sa.ForeignKeyConstraint(
            ["parent_id"], ["resources.id"], name=op.f("resources_parent_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name=op.f("resources_source_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("resources_pkey")),
        sa.UniqueConstraint("parent_id", "part", name=op.f("resources_parent_id_part_key")),
        sa.UniqueConstraint("source_id", "external_id", name=op.f("resources_source_id_external_id_key")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("resources_author_index"), "resources", ["author"], unique=False)
    op.create_index(op.f("resources_course_id_index"), "resources", ["course_id"], unique=False)
    op.create_index(op.f("resources_example_id_index"), "resources", ["example_id"], unique=False)
    op.create_index(op.f("resources_file_digest_index"), "resources", ["file_digest"], unique=False)
    op.create_index(
        "resources_needs_ocr_index",
        "resources",
        ["id"],
        unique=False,
        sqlite_where=sa.text("needs_ocr = 1"),
        postgresql_where=sa.text("needs_ocr = true"),
    )
    op.create_index(op.f("resources_publication_index"), "resources", ["publication"], unique=False)
    op.create_index(op.f("resources_root_id_index"), "resources", ["root_id"], unique=False)
    op.create_index(op.f("resources_text_digest_index"), "resources", ["text_digest"], unique=False)
    op.create_table(
        "changes",
        sa.Column("id", Id, nullable=False),
        sa.Column("resource_id", Id, nullable=False),
        sa.Column("account_id", Id, nullable=False),
        sa.Column("course_id", Id, nullable=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("before", sa.JSON(), nullable=False),
        sa.Column("after", sa.JSON(), nullable=False),
        sa.Column("made_at", sa.Double(), nullable=False),
        sa.Column("undone_at", sa.Double(), nullable=True),
        sa.Column("retagged", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("changes_account_id_fkey")),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name=op.f("changes_course_id_fkey")),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resources.id"], name=op.f("changes_resource_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("changes_pkey")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("changes_resource_id_index"), "changes", ["resource_id"], unique=False)
    op.create_table(
        "jobs",
        sa.Column("resource_id", Id, autoincrement=False, nullable=False),
        sa.Column("queue", sa.Text(), nullable=False),
        sa.Column("priority", sa.Integer(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("token", sa.Text(), nullable=True),
        sa.Column("lease_until", sa.Double(), nullable=True),
        sa.Column("queued_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resources.id"], name=op.f("jobs_resource_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("resource_id", name=op.f("jobs_pkey")),
    )
    op.create_index(
        op.f("jobs_queue_priority_resource_id_index"), "jobs", ["queue", "priority", "resource_id"], unique=False
    )
    op.create_index(op.f("jobs_token_index"), "jobs", ["token"], unique=False)
    op.create_table(
        "labels",
        sa.Column("resource_id", Id, autoincrement=False, nullable=False),
        sa.Column("facet", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("confidence", sa.Double(), nullable=False),
        sa.Column("evidence", sa.JSON(), nullable=False),
        sa.Column("places", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("model_version", sa.Text(), nullable=True),
        sa.Column("decided_by", Id, nullable=True),
        sa.Column("decided_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["decided_by"], ["accounts.id"], name=op.f("labels_decided_by_fkey")),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resources.id"], name=op.f("labels_resource_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("resource_id", "facet", "value", name=op.f("labels_pkey")),
    )
    op.create_index(
        "labels_decided_index",
        "labels",
        ["decided_at"],
        unique=False,
        sqlite_where=sa.text("decided_at IS NOT NULL"),
        postgresql_where=sa.text("decided_at IS NOT NULL"),
    )
    op.create_index(op.f("labels_value_resource_id_index"), "labels", ["value", "resource_id"], unique=False)
    op.create_table(
        "texts",
        sa.Column("resource_id", Id, autoincrement=False, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("places", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("notice", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resources.id"], name=op.f("texts_resource_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("resource_id", name=op.f("texts_pkey")),
    )
    op.create_table(
        "verdicts",
        sa.Column("resource_id", Id, autoincrement=False, nullable=False),
        sa.Column("facet", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("said", sa.Text(), nullable=False),
        sa.Column("change_id", Id, nullable=False),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resources.id"], name=op.f("verdicts_resource_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("resource_id", "facet", "value", name=op.f("verdicts_pkey")),
    )
    _create_search_index()


def _create_search_index() -> None:
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "CREATE VIRTUAL TABLE search_index "
            "USING fts5(terms, weights UNINDEXED, tokenize=ascii, detail=column, columnsize=0)"
        )
    else:
        op.execute(
            "CREATE TABLE search_index (resource_id bigint PRIMARY KEY REFERENCES resources ON DELETE CASCADE, "
            'terms text[] COLLATE "C" NOT NULL, weights bytea NOT NULL)'
        )
        op.execute("CREATE INDEX search_index_terms_index ON search_index USING gin (terms)")
