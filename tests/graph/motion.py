"""A small curriculum, and resources whose labels a test chooses."""

from sqlalchemy import update

from lessontag.catalogue.labels import LabelRow, search_columns, store_rows
from lessontag.catalogue.tables import resources

TABLE = """id,parent_id,name,aliases,requires,age
mech,,Mechanics,,,
move,mech,Moving,,,13-14
dist,move,Distance,,,
speed,move,Speed,Rapidity,Distance,
avg,move,Average speed,,,
force,mech,"Forces, ""pushes"" and pulls",,,14-15
newton,force,Newton's laws,,,
waves,,Waves,,,12-13
echo,waves,Echoes,,,
"""


class Bank:
    def __init__(self, school):
        self.school = school

    def add(self, points, text="Notes.", status="applied", age=None, paper=None, kind="document", **fields):
        """Indexed by the real pipeline; then given these labels in place of the model's."""
        key = self.school.add(text, **fields)
        rows = [LabelRow("point", p if ":" in p else f"motion:{p}", status, 0.9) for p in points.split()]
        rows += [LabelRow("age", age, "applied", 0.9)] if age else []
        place = {"parent_id": paper[0], "number": str(paper[1]), "position": paper[1]} if paper else {}
        values = {"kind": "question" if paper else kind, **place, **search_columns(rows)}
        with self.school.catalogue.database.writing() as connection:
            store_rows(connection, {key: rows})
            connection.execute(update(resources).filter_by(id=key).values(values))
        return key

    def send(self, route, caller=None, curriculum="motion", **query):
        base = f"/api/v1/curricula/{curriculum}/"
        return (caller or self.school.admin).send("GET", route, base, query_string=query)

    def get(self, route, caller=None, **query):
        reply = self.send(route, caller, **query)
        assert reply.status_code == 200, reply.text
        return reply.json

    def counts(self, caller=None, **query):
        return {node["id"]: node["count"] for node in self.get("graph", caller, **query)["nodes"] if node["count"]}

    def edges(self, kind, **query):
        found = self.get("graph", **query)["edges"]
        return {(e["source"], e["target"]): (e["count"], e["inferred"]) for e in found if e["kind"] == kind}
