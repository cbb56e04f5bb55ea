"""The graph of a curriculum, coverage, practice questions and similar resources."""

import io

from apiflask import APIBlueprint, FileSchema
from flask import Response, send_file

from lessontag.catalogue.graph.coverage import coverage
from lessontag.catalogue.graph.identifying import identify
from lessontag.catalogue.graph.neo4j import neo4j_zip
from lessontag.catalogue.graph.network import neighbourhood, whole_graph
from lessontag.catalogue.graph.practice import practice
from lessontag.catalogue.graph.similar import similar_resources
from lms_adapter.api import graph_schemas as schemas
from lms_adapter.signin import actor
from lms_adapter.state import catalogue, tagger

blueprint = APIBlueprint("graph", __name__, url_prefix="/api/v1", tag="Graph")


@blueprint.get("/curricula/<name>/graph")
@blueprint.input(schemas.GraphQuery, location="query", arg_name="query")
@blueprint.output(schemas.GraphReply)
def read(name: str, query: schemas.GraphQuery) -> schemas.GraphReply:
    """Read a curriculum's graph"""
    return schemas.GraphReply(whole_graph(catalogue(), actor(), query.scope(name), query.least, query.pairs))


@blueprint.get("/curricula/<name>/graph/neo4j")
@blueprint.input(schemas.ExportQuery, location="query", arg_name="query")
@blueprint.output(FileSchema(), content_type="application/zip", description="nodes.csv and relationships.csv")
def export(name: str, query: schemas.ExportQuery) -> Response:
    """Download the graph as Neo4j import files"""
    archive = neo4j_zip(whole_graph(catalogue(), actor(), query.scope(name), query.least, most=None))
    response = send_file(io.BytesIO(archive), "application/zip", as_attachment=True, download_name=f"{name}-neo4j.zip")
    response.cache_control.private = True
    return response


@blueprint.get("/curricula/<name>/relations")
@blueprint.input(schemas.RelationsQuery, location="query", arg_name="query")
@blueprint.output(schemas.RelationsReply)
def relations(name: str, query: schemas.RelationsQuery) -> schemas.RelationsReply:
    """Read one point's neighbourhood and relations"""
    return schemas.RelationsReply(neighbourhood(catalogue(), actor(), query.scope(name), query.point))


@blueprint.get("/curricula/<name>/coverage")
@blueprint.input(schemas.CoverageQuery, location="query", arg_name="query")
@blueprint.output(schemas.CoverageReply)
def report(name: str, query: schemas.CoverageQuery) -> schemas.CoverageReply:
    """See which points a course or an exam covers and misses"""
    return schemas.CoverageReply(coverage(catalogue(), actor(), query.scope(name), query.resource, query.age))


@blueprint.get("/curricula/<name>/practice")
@blueprint.input(schemas.PracticeQuery, location="query", arg_name="query")
@blueprint.output(schemas.PracticeReply)
def questions(name: str, query: schemas.PracticeQuery) -> schemas.PracticeReply:
    """Find practice questions for a point"""
    found = practice(catalogue(), actor(), query.scope(name), query.point, query.age, query.limit)
    return schemas.PracticeReply(items=found)


@blueprint.get(f"/resources/<int(max={2**63 - 1}):resource_id>/similar")
@blueprint.input(schemas.Limited, location="query", arg_name="query")
@blueprint.output(schemas.SimilarReply)
def similar(resource_id: int, query: schemas.Limited) -> schemas.SimilarReply:
    """Find resources like this one"""
    return schemas.SimilarReply(items=similar_resources(catalogue(), actor(), resource_id, query.limit))


@blueprint.post("/identify")
@blueprint.input(schemas.Pasted, arg_name="pasted")
@blueprint.output(schemas.IdentifyReply)
def label(pasted: schemas.Pasted) -> schemas.IdentifyReply:
    """Label a question or an exam paper and find similar ones, storing nothing"""
    found = identify(catalogue(), actor(), tagger(), pasted.text, pasted.curriculum, pasted.limit, pasted.split)
    return schemas.IdentifyReply(found)
