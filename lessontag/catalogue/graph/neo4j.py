"""A graph as the two files that `neo4j-admin database import` reads."""

import csv
import io
import zipfile
from collections.abc import Iterable, Sequence

from lessontag.catalogue.graph.network import Graph, Neighbourhood

_NODES = ("reference:ID", "curriculum", "id", "name", "count:int", ":LABEL")
_RELATIONSHIPS = (":START_ID", ":END_ID", ":TYPE", "count:int", "inferred:boolean")
_TYPES = {"contains": "CONTAINS", "together": "OCCURS_WITH", "depends": "DEPENDS_ON"}


def neo4j_files(graph: Graph | Neighbourhood) -> dict[str, bytes]:
    """A node's key is CURRICULUM:ID, so that several curricula can go into one database."""
    name = graph.curriculum
    nodes = ((f"{name}:{n.id}", name, n.id, n.name, n.count, n.kind.title()) for n in graph.nodes)
    edges = (
        (
            f"{name}:{edge.source}",
            f"{name}:{edge.target}",
            _TYPES[edge.kind],
            edge.count,
            str(edge.inferred).lower() if edge.kind == "depends" else None,  # only `true` is true to Neo4j
        )
        for edge in graph.edges
    )
    return {"nodes.csv": _csv(_NODES, nodes), "relationships.csv": _csv(_RELATIONSHIPS, edges)}


def neo4j_zip(graph: Graph) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in neo4j_files(graph).items():
            archive.writestr(name, content)
    return file.getvalue()


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    # No guard against spreadsheet formulas: Neo4j would keep it as part of the name.
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(rows)
    return text.getvalue().encode()
