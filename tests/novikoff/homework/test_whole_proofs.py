from pathlib import Path

import pytest

import novikoff as nk


@pytest.mark.slow
def test_the_bound_for_gradient_descent_is_proved_line_by_line():
    findings = nk.check_file(Path(__file__).with_name("descent.md")).findings
    assert [finding.status for finding in findings if finding.role == "claim"] == ["proved"] * 10
