"""The health check."""

from apiflask import APIBlueprint
from pydantic import RootModel

from lessontag.catalogue.health import Health, health
from lms_adapter.state import catalogue

blueprint = APIBlueprint("health", __name__, tag="Service")


class HealthReply(RootModel[Health]):
    pass


@blueprint.get("/healthz")
@blueprint.output(HealthReply, description="Uploads can be stored. Without the database the answer is 503")
def show() -> HealthReply:
    """See whether the service is up. Needs no key"""
    with catalogue().database.reading() as connection:
        return HealthReply(health(connection))
