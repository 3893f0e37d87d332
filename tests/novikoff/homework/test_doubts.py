"""A refuted step that may be meant otherwise is a doubt, and says why."""

import pytest

from novikoff.homework import check_text

UNREAD = r"We have $\oint q = \oint r$." + "\n\n"  # after this, the text may assume more than was understood


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (r"$$m = \frac{3}{4} = \frac{3}{4} \times 100 = 75\%$$", "per cent"),
        (r"$$\lim_{x \to 0} \frac{\sin x}{x} = \frac{0}{0}$$", "the form of a limit"),
        (r"$$m = 2 (a + b) = 2 a + 2 b \; a = 3$$", "may start another statement"),
        (r"$$m = (x + 1)^2 + C = x^2 + 2 x + C$$", "its constant may take in other terms"),
        (r"$$a = 2$$ $$b = a = 3$$", "give its names a value"),
        (r"$$m = \sum_{j=1}^{n-1} a_j x_j = \sum_j x_j a_j$$", "leave out a term"),
        (r"Let $a - b = 0$. $$m = a + \text{sign}(a - b) = a + 1$$", "give 0 a sign"),
        (r"Let $A \in R^{n \times n}$. $$\|A^T A\| = \|A\|^2$$", "another norm"),
        (r"$$m = (w x) w = x w^T w$$", "its names may be numbers"),
        (r"$$m = 2 (X W + b) = 2 X W + b$$", "a vector added to a matrix"),
        (r"$$m = \log(x + 1)^2 = 2 \log(x + 1) + x$$", "may be meant inside"),
        (UNREAD + r"Any subset has $|B|^2 = |B|$.", "only changes an exponent"),
        (UNREAD + r"Then $m(s^{-1}) = m(s)$.", "only changes an exponent"),
        (r"Let $y = i$. Elsewhere, $$1\{y = i\} = 0$$", "value in one case"),
        (UNREAD + r"$$m = c (A B)^T = c A B$$", "a product is symmetric"),
        (UNREAD + r"$$\frac{d}{dt} (t^2 \sin t) = e^t + t^5$$", "no small change mends it"),
    ],
)
def test_the_reason_is_given(text, reason):
    findings = check_text(text, format="md").findings
    assert "wrong" not in [finding.status for finding in findings]
    doubts = [finding.verdict for finding in findings if finding.status == "undecided"]
    assert any(reason in remark for doubt in doubts for remark in doubt.remarks)


def test_a_step_far_from_any_repair_is_wrong_where_all_was_read():
    (finding,) = check_text(r"$$\frac{d}{dt} (t^2 \sin t) = e^t + t^5$$", format="md").findings
    assert finding.status == "wrong"
