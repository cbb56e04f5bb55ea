"""What the OpenAPI document needs beyond the routes' own schemas."""

from typing import Any

from apiflask import APIFlask
from pydantic import TypeAdapter

from lms_adapter.api.models import TrainingFields
from lms_adapter.api.schemas import FileUpload, TextUpload
from lms_adapter.problems import Problem


def register(app: APIFlask) -> None:
    app.config.update(
        OPENAPI_VERSION="3.1.0",
        DESCRIPTION="Tags teaching resources with a subject, an audience age and knowledge points.",
        SECURITY_SCHEMES={"key": {"type": "http", "scheme": "bearer"}},
        AUTO_404_RESPONSE=False,
        AUTO_VALIDATION_ERROR_RESPONSE=False,
        AUTO_OPERATION_ID=True,
        AUTO_SERVERS=False,
    )
    app.spec_processor(_complete)


def _complete(spec: Any) -> Any:
    spec["servers"] = [{"url": "../.."}]  # relative to the document, so that it holds under a sub-path
    spec["tags"] = list({tag["name"]: tag for tag in spec["tags"]}.values())
    spec["security"] = [{"key": []}]
    spec["paths"]["/healthz"]["get"]["security"] = []
    spec["components"]["schemas"]["Problem"] = TypeAdapter(Problem).json_schema()
    problem = {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
    for path in spec["paths"].values():
        for operation in path.values():
            operation["responses"]["default"] = {"description": "An RFC 9457 problem", "content": problem}

    # The upload routes take bodies of kinds that APIFlask cannot declare.
    text, file = TextUpload.model_json_schema(), FileUpload.model_json_schema()
    file["properties"]["file"] = {"type": "string", "format": "binary"}
    file["required"] = ["file"]
    training = TrainingFields.model_json_schema()
    training["properties"]["file"] = file["properties"]["file"]
    bodies = {
        "/api/v1/resources": {"application/json": text, "multipart/form-data": file},
        "/api/v1/models": {"multipart/form-data": training, "application/json": TrainingFields.model_json_schema()},
        "/api/v1/resources/batch": {"application/x-ndjson": text},
    }
    for path, schemas in bodies.items():
        content = {kind: {"schema": schema} for kind, schema in schemas.items()}
        spec["paths"][path]["post"]["requestBody"] = {"required": True, "content": content}
    return spec
