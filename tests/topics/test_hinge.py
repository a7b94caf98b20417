import numpy as np
from sklearn.svm import LinearSVC

from seedsort.topics.hinge import fit_squared_hinge


def test_the_weights_are_those_of_liblinear():
    random = np.random.default_rng(0)
    labels = random.integers(3, size=300)
    features = (random.normal(size=(300, 6)) + 2 * np.eye(6)[labels]).astype(np.float32)
    sides = 2 * np.eye(3, dtype=np.float32)[labels] - 1
    costs = random.uniform(0.2, 2, 300).astype(np.float32)
    expected = LinearSVC(C=3, fit_intercept=False, tol=1e-8).fit(features, labels, sample_weight=costs).coef_
    np.testing.assert_allclose(fit_squared_hinge(features, sides, np.eye(6) / (2 * 3), costs).T, expected, atol=0.02)
