import re

from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from tests.lessons import ZH


def test_the_document_is_valid_complete_and_true_to_the_replies(school):
    document = school.admin.send("GET", base="/api/v1/openapi.json").json
    validate(document)
    routes = {re.sub(r"<(?:.*:)?(\w+)>", r"{\1}", rule.rule) for rule in school.app.url_map.iter_rules()}
    assert {route for route in routes if route.startswith("/api/")} - set(document["paths"]) == {"/api/v1/openapi.json"}

    resource_id = school.add(ZH.text)
    for route in ("/api/v1/resources", "/api/v1/resources/{resource_id}", "/api/v1/curricula", "/healthz"):
        schema = document["paths"][route]["get"]["responses"]["200"]["content"]["application/json"]["schema"]
        validator = Draft202012Validator({**schema, "components": document["components"]})
        validator.validate(school.admin.send("GET", base=route.format(resource_id=resource_id)).json)
        assert not validator.is_valid({})
