import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def class_files(tmp_path, monkeypatch):
    """The folder that GD_LAB_DATA names."""
    (folder := tmp_path / "class").mkdir()
    (folder / "marks.csv").write_text("hours,score\n2,50\n5,65\n3,55\n8,80\n")
    (folder / "line.csv").write_text("a,b\n1,-1\n4,-4\n2,-2\n")
    (folder / "broken.csv").write_text("")
    monkeypatch.setenv("GD_LAB_DATA", str(folder))
    return folder
