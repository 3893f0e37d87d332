"""scikit-learn's estimators are the correct implementations, and each fault is one of them spoiled."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn import cluster, decomposition, ensemble, linear_model, mixture, svm, tree

from novikoff import InputError
from novikoff.testing import check_algorithm, check_least_squares

pytestmark = pytest.mark.slow


def perceptron(X, y, epochs):
    return linear_model.Perceptron(max_iter=epochs, tol=None).fit(X, y)


def averaged(X, y, passes):
    settings = {"penalty": None, "learning_rate": "constant", "eta0": 1, "shuffle": False, "tol": None}
    return linear_model.SGDClassifier("perceptron", average=True, max_iter=passes, **settings).fit(X, y)


def logistic(X, y, C):
    return linear_model.LogisticRegression(C=C, tol=1e-10).fit(X, y)


def linear_svm(X, y, C):
    return svm.SVC(C=C, kernel="linear", tol=1e-8).fit(X, y)


def k_means(X, start):
    model = cluster.KMeans(len(start), init=start, n_init=1, tol=0).fit(X)
    return model.cluster_centers_, model.labels_


def em_step(X, weights, means, covs):
    first = {"weights_init": weights, "means_init": means, "precisions_init": np.linalg.inv(covs)}
    model = mixture.GaussianMixture(len(weights), max_iter=1, reg_covar=1e-9, init_params="random", **first).fit(X)
    return model.weights_, model.means_, model.covariances_


class BestStump(tree.DecisionTreeClassifier):
    """scikit-learn's own stump minimises an impurity, where the contract asks for the least error."""

    def fit(self, X, y, sample_weight):
        cuts = [(j, t, s) for j in range(X.shape[1]) for t in [X[:, j].min() - 1, *X[:, j]] for s in (1, -1)]
        self.classes_, self.n_classes_ = np.array([-1, 1]), 2
        self.cut = min(cuts, key=lambda cut: sample_weight @ (self.predict(X, cut) != y))
        return self

    def predict(self, X, cut=None):
        j, t, s = cut or self.cut
        return np.where(X[:, j] > t, s, -s)


def adaboost(X, y, rounds):
    model = ensemble.AdaBoostClassifier(BestStump(), n_estimators=rounds).fit(X, y)
    return [(*stump.cut, alpha) for stump, alpha in zip(model.estimators_, model.estimator_weights_, strict=False)]


@pytest.mark.parametrize(
    ("kind", "fit", "said"),
    [
        ("perceptron", perceptron, "A tie is a mistake"),
        ("averaged-perceptron", averaged, "coef_"),
        ("least-squares", linear_model.LinearRegression, "b = model.intercept_"),
        ("ridge", linear_model.Ridge, "alpha: the penalty"),
        ("logistic", logistic, "C times the sum of the losses"),
        ("svm", linear_svm, "duality gap"),
        ("k-means", k_means, "labels = result[1]"),
        ("pca", decomposition.PCA, "model.components_"),
        ("gmm", em_step, "covs = result[2]"),
        ("adaboost", adaboost, "lack the half"),
    ],
)
def test_scikit_learn_passes(kind, fit, said):
    report = check_algorithm(fit, kind)
    assert report.passed and report.tried > 15 and said in report.message, report.message


def kernel_perceptron(K, y, passes, stale=False):
    alpha = np.zeros(len(y))
    for _ in range(passes):
        before = alpha.copy()
        for i in range(len(y)):
            alpha[i] += y[i] * ((before if stale else alpha) * y) @ K[i] <= 0
    return alpha


def uncentred(X, k):
    return np.linalg.svd(X)[2][:k]


@pytest.mark.parametrize(
    ("kind", "fit", "said"),
    [
        ("kernel-perceptron", lambda K, y, passes: kernel_perceptron(K, y, passes, True), "counts the perceptron's"),
        ("averaged-perceptron", lambda X, y, passes: averaged(X, y, passes + 1), "mean of the iterates"),
        ("least-squares", lambda X, y, reg=0: np.linalg.pinv(X.T @ X + reg) @ X.T @ y, "identity matrix"),
        ("logistic", lambda X, y, C: (logistic(X, y, C).coef_, 0.5 - C), "gradient of the objective"),
        ("svm", lambda X, y, C: (linear_svm(X, y, C).coef_, -1.0), "optimum of the dual"),
        ("k-means", lambda X, start: (start, ((X[:, None] - start) ** 2).sum(2).argmin(1)), "their mean"),
        ("pca", uncentred, "does not subtract the mean"),
        ("gmm", lambda X, weights, means, covs: (*em_step(X, weights, means, covs)[:2], covs), "second moment"),
        ("adaboost", lambda X, y, rounds: [(*stump[:3], 1.0) for stump in adaboost(X, y, rounds)], "alpha"),
    ],
)
def test_a_fault_names_its_law_on_small_data(kind, fit, said):
    report = check_algorithm(fit, kind)
    assert report.status == "wrong" and said in report.law + report.fault, report.message
    assert len(next(iter(report.counterexample.values()))) <= 4


def guarded_step(X, weights, means, covs, guard=0.0, jitter=0.0):
    R = np.column_stack([w * multivariate_normal.pdf(X, m, S) for w, m, S in zip(weights, means, covs, strict=True)])
    R /= R.sum(axis=1, keepdims=True) + guard
    spreads = [np.cov(X.T, aweights=r, bias=True) + jitter * np.eye(X.shape[1]) for r in R.T]
    return R.mean(axis=0), R.T @ X / R.sum(axis=0)[:, None], np.array(spreads)


@pytest.mark.parametrize(
    ("kind", "fit"),
    [
        ("svm", lambda X, y, C: svm.SVC(C=C, kernel="linear").fit(X, y)),
        ("ridge", lambda X, y, lam: linear_model.Ridge(lam, solver="sag", random_state=0).fit(X, y)),
        ("gmm", lambda X, weights, means, covs: guarded_step(X, weights, means, covs, guard=1e-12)),
        ("gmm", lambda X, weights, means, covs: guarded_step(X, weights, means, covs, guard=1e-6)),
        ("gmm", lambda X, weights, means, covs: guarded_step(X, weights, means, covs, jitter=1e-4)),
    ],
)
def test_a_usual_tolerance_is_no_fault(kind, fit):
    report = check_algorithm(fit, kind)
    assert report.status == "undecided" and "own tolerance" in report.law, report.message


def test_a_near_miss_hides_no_fault():
    def without_prior(X, weights, means, covs):
        return guarded_step(X, np.ones(len(weights)), means, covs, jitter=1e-4)

    def on_late_problems(X, weights, means, covs):
        return guarded_step(X, weights, means, covs, jitter=1.0 if len(weights) == 4 else 1e-4)

    assert check_algorithm(without_prior, "gmm").status == "wrong"
    assert check_algorithm(on_late_problems, "gmm").status == "wrong"


def test_truncation_of_integers_is_remarked():
    def in_place(X, start):
        centres = start.copy()
        centres[:], labels = k_means(X, start)
        return centres, labels

    report = check_algorithm(in_place, "k-means")
    assert report.passed and "fractions are cut off" in report.remarks[-1]
    assert "integers" not in check_algorithm(k_means, "k-means").message


def test_k_means_must_split_the_points():
    assert "split up" in check_algorithm(lambda X, k: np.zeros(len(X)), "k-means").law


def test_a_kernel_may_be_a_function():
    def fit(X, y, kernel, T):
        return kernel_perceptron(np.array([[kernel(u, v) for v in X] for u in X]), y, T)

    assert check_algorithm(fit, "kernel-perceptron")


def test_pca_may_return_the_projected_points():
    assert check_algorithm(lambda X, k: decomposition.PCA(k).fit_transform(X), "pca")
    assert not check_algorithm(lambda X, k: X[:, :k], "pca")


def test_the_normal_equations_pass_with_a_remark():
    report = check_least_squares(lambda y, tx: (np.linalg.solve(tx.T @ tx, tx.T @ y), 1.5))
    assert report.passed and "independent columns" in report.message


def descent(X, y, w, rate, steps, sign=1):
    for _ in range(steps):
        w = w - sign * rate * X.T @ (X @ w - y) / len(y)
    return w


def test_a_descent_is_given_time_and_then_judged():
    assert check_least_squares(descent)
    assert check_least_squares(lambda X, y, w, rate, steps: descent(X, y, w, rate, steps, -1)).status == "wrong"
    assert check_least_squares(lambda X, y: descent(X, y, np.zeros(X.shape[1]), 1e-4, 300)).status == "undecided"


def averages(X, y, lam):
    return np.linalg.solve(X.T @ X / len(y) + lam * np.eye(X.shape[1]), X.T @ y / len(y))


def test_another_scale_is_named_unless_the_assumed_one_is_demanded():
    def documented(X, y, lam):
        """Minimises ||X w - y||^2 + lam ||w||^2."""
        return averages(X, y, lam)

    assert "errors are averaged" in check_algorithm(averages, "ridge").remarks[-1]
    assert "was asked for" in check_algorithm(averages, "ridge", strict=True).fault
    assert "its documentation states" in check_algorithm(documented, "ridge").fault


def test_a_law_of_ones_own_is_shrunk_like_any_other():
    def is_short(X, y, lam, w, b):
        assert w @ w < 1, "too long"

    report = check_algorithm(averages, "ridge", laws=[is_short])
    assert report.law == "is_short: too long." and report.counterexample["X"].size <= 2


@pytest.mark.parametrize(("kind", "options"), [("lasso", {}), ("pca", {"offset": True}), ("gradient", {})])
def test_bad_input(kind, options):
    with pytest.raises(InputError):
        check_algorithm(averages, kind, **options)
