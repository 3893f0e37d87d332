"""Three derivations from a course's later weeks. Run this to write their PDFs beside it."""

from pathlib import Path

import novikoff as nk

DERIVATIONS = {
    "svm-dual": nk.minimize(
        "(1/2) ||w||^2 + C sum_i xi_i",
        wrt="w, b, xi",
        given="X: n x d rows x_i; y: n signs; w: d; xi: n; b, C: scalar; C > 0",
        subject_to="y_i (w^T x_i + b) >= 1 - xi_i; xi_i >= 0",
        dual=True,
    ),
    "gaussian-estimators": nk.maximize(
        "prod_i N(x_i | mu, sigma^2)", wrt="mu, sigma^2", given="x: n; mu, sigma: scalar; sigma > 0"
    ),
    "mixture-m-step": nk.maximize(
        "sum_i sum_k r_{ik} (log pi_k + log N(x_i | mu_k, Sigma_k))",
        wrt="mu_k, Sigma_k",
        given="X: n x d rows x_i; M: K x d rows mu_k; R: n x K positive; pi: K probability;"
        " Sigma_k: d x d positive definite",
    ),
}

if __name__ == "__main__":
    for name, derivation in DERIVATIONS.items():
        derivation.save(Path(__file__).with_name(f"{name}.pdf"))
