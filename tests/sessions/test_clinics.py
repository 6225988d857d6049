"""One study gives one result, however a clinic keeps it."""

import subprocess
import sys

import pytest
from sessions import clinics

import coincide

QUESTION = {"method": "interval-by-interval", "bin": clinics.WIDTH, "duration": 240}
TRUTH = [pytest.approx(group) for group in clinics.truth()]


def groups(study):
    return [(g.client, g.behavior, g.phase, g.n_observations, g.n_checked, g.mean) for g in study.groups]


@pytest.mark.parametrize("clinic", clinics.CLINICS)
def test_every_clinic_gets_the_same_result_with_no_option_for_reading(clinic, tmp_path):
    source = clinic(tmp_path / "data")
    study = coincide.study(source, **QUESTION, save_reading=tmp_path / "reading.toml")
    assert groups(study) == TRUTH
    assert groups(coincide.study(source, **QUESTION, reading=tmp_path / "reading.toml")) == TRUTH
    assert groups(coincide.study(study.table(), **vars(study.options))) == TRUTH


@pytest.mark.parametrize("clinic", [clinics.lines_above_the_table, clinics.a_boris_export_per_coder])
def test_a_small_study_reaches_its_report_without_polars(clinic, tmp_path):
    script = (
        "import sys, coincide; study = coincide.study(sys.argv[1], method='scored-interval', bin=10, checklist=True);"
        "study.to_dict(); str(study); study.save(sys.argv[2]); assert not {'polars', 'scipy.sparse'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, clinic(tmp_path / "data"), tmp_path / "report.md"], check=True)
    assert "What each file became" in (tmp_path / "report.md").read_text()
