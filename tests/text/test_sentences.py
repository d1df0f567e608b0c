import pytest

from gd_lab.runs.experiment import Experiment, record
from gd_lab.runs.study import prepare
from gd_lab.settings import from_query
from gd_lab.text import sentences


def played(query):
    settings = from_query(query)
    study = prepare(settings)
    return Experiment(study, record(study.problem, settings.plan))


@pytest.mark.parametrize(
    "query, said",
    [
        ("preset=diverges", "✗ Diverged: in 40 steps the cost went from"),
        (
            "preset=diverges&start=2,4.8&epochs=10",
            "✗ Will diverge: after 10 steps the cost is still only 1.16, but it will grow",
        ),
        ("eta=1e200", "✗ Diverged: step 1 is too long to compute."),
        ("preset=insurance", "… Unfinished, but close:"),
        ("data=curve&start=5.2,0.5&eta=1e-9&epochs=1", "… Unfinished:"),
    ],
)
def test_the_verdict_says_what_the_run_did(query, said):
    assert "".join(sentences.verdict(played(query))).startswith(said)


def test_a_run_that_will_diverge_does():
    assert played("preset=diverges&start=2,4.8&epochs=200").cost > 1e6


@pytest.mark.parametrize(
    "query, said",
    [
        ("preset=sklearn", "for 12 epochs, until tol stopped it."),
        ("preset=batch", "for 1,000 epochs."),
        ("eta=1e20&epochs=50", "for 1 of its 50 steps."),
    ],
)
def test_the_recipe_gives_the_length_that_was_run(query, said):
    assert sentences.recipe(played(query)).endswith(said)


@pytest.mark.parametrize(
    "query, label",
    [
        ("preset=diverges", "Fix: η = 0.11, 850 epochs"),
        ("rule=momentum&epochs=20", "Fix: 470 epochs"),
        ("solver=minibatch&eta=0.2&batch=99&epochs=100", "Fix: draw with replacement"),
        ("degree=10", "Fix: use SVD"),
    ],
)
def test_a_fixs_label_names_what_it_changes(query, label):
    run = played(query)
    assert sentences.fix_label(run.plan, run.record.advice[0].mended) == label
