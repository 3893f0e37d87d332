"""What a sentence says of chance holds for the formula after it."""

import pytest

from novikoff.homework import check_text
from tests.cases import load


@pytest.mark.slow
@pytest.mark.parametrize("case", load("probability_texts"), ids=lambda case: case["prose"][:50])
def test_a_right_step_is_proved_and_its_twin_is_wrong(case):
    def statuses(step):
        findings = check_text(f"{case['prose']}\n$$ {step} $$\n", format="md").findings
        return {finding.status for finding in findings if finding.line == 2}

    assert statuses(case["right"]) == {"proved"}
    assert "wrong" in statuses(case["wrong"])
