"""deploy/kubernetes.yaml against the schema, and the links between its parts."""

import kubernetes_validate
import pytest
import yaml

from benchmarks.harness import ROOT

MANIFEST = (ROOT / "deploy/kubernetes.yaml").read_text(encoding="utf-8")
PARTS = {part["kind"]: part for part in yaml.safe_load_all(MANIFEST)}
SPECS = {kind: part["spec"] for kind, part in PARTS.items()}
POD = SPECS["Deployment"]["template"]
(CONTAINER,) = POD["spec"]["containers"]
ENV = {variable["name"]: variable["value"] for variable in CONTAINER["env"]}


@pytest.mark.parametrize("version", ["1.30", "1.37"])
@pytest.mark.parametrize("kind", PARTS)
def test_each_part_fits_the_schema(kind, version):
    assert kubernetes_validate.validate(PARTS[kind], version, strict=True) == version


def test_the_schema_refuses_a_misspelt_field():
    misspelt = next(yaml.safe_load_all(MANIFEST.replace("livenessProbe", "livelinessProbe")))
    with pytest.raises(kubernetes_validate.ValidationError, match="livelinessProbe"):
        kubernetes_validate.validate(misspelt, "1.37", strict=True)


def test_a_request_finds_its_way_from_the_ingress_to_the_server():
    (rule,) = SPECS["Ingress"]["rules"]
    backend = rule["http"]["paths"][0]["backend"]["service"]
    (offered,), (opened,) = SPECS["Service"]["ports"], CONTAINER["ports"]
    assert backend["name"] == PARTS["Service"]["metadata"]["name"]
    assert backend["port"]["name"] == offered["name"]
    assert SPECS["Service"]["selector"] == POD["metadata"]["labels"]
    assert offered["targetPort"] == opened["name"]
    assert opened["containerPort"] == int(ENV["PORT"])


def test_the_autoscaler_and_the_budget_govern_the_deployment():
    target = SPECS["HorizontalPodAutoscaler"]["scaleTargetRef"]
    assert target["name"] == PARTS[target["kind"]]["metadata"]["name"]
    assert "cpu" in CONTAINER["resources"]["requests"]  # utilization is a share of the request
    for kind in ("Deployment", "PodDisruptionBudget"):
        assert SPECS[kind]["selector"]["matchLabels"] == POD["metadata"]["labels"]
