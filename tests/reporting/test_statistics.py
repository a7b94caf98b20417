"""Shares, intervals and tests beside those of statsmodels and SciPy."""

import numpy as np
import polars as pl
import pytest
from scipy.stats import chi2_contingency, fisher_exact
from statsmodels.regression.linear_model import WLS
from statsmodels.stats.contingency_tables import Table
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import DescrStatsW

from seedsort.commands.report import build_report
from seedsort.reporting.shares import sampled_rate_interval
from seedsort.reporting.significance import compare_shares, difference_score, p_values, significant, trend_score
from seedsort.reporting.weights import effective_base, extra_variance, row_sums


def survey(rows, seed=0):
    random = np.random.default_rng(seed)
    team = random.choice([*"xyz"], rows)
    category = np.where(random.random(rows) < 0.2 * (team == "x"), "a", random.choice([*"abcd"], rows))
    texts = [f"text {row}" for row in range(rows)]
    return pl.DataFrame({"text": texts, "team": team, "w": random.lognormal(2, 0.6, rows), "category": category})


def kish(weights):
    return weights.sum() ** 2 / (weights**2).sum()


def cells(report):
    return report.to_dict()["shares"]


def test_weighted_shares_and_effective_bases():
    source = survey(900)
    for cell in cells(build_report(source, by="team", weight="w", quotes=False)):
        rows = source.filter(team=cell["group"]) if cell["group"] else source
        described = DescrStatsW((rows["category"] == cell["category"]).to_numpy(), rows["w"].to_numpy())
        assert cell["share"] == pytest.approx(described.mean)
        assert (cell["base"], cell["effective_base"]) == pytest.approx((rows.height, kish(rows["w"])))


def test_weighted_marks_are_those_of_a_robust_regression_with_holms_correction():
    source = survey(3000)
    found = [cell for cell in cells(build_report(source, by="team", weight="w", quotes=False)) if cell["group"]]
    fits = [
        WLS(
            (source["category"] == cell["category"]).cast(float).to_numpy(),
            np.c_[np.ones(source.height), source["team"] == cell["group"]],
            source["w"].to_numpy(),
        ).fit(cov_type="HC0")
        for cell in found
    ]
    adjusted = multipletests([fit.pvalues[1] for fit in fits], method="holm")[1]
    # The two tests differ a little, so they may part where a cell is on the edge.
    clear = [(cell, fit, p) for cell, fit, p in zip(found, fits, adjusted, strict=True) if not 0.025 < p < 0.1]
    assert len(clear) >= 9
    assert {cell["differs"] for cell, *_ in clear} == {-1, 0, 1}
    for cell, fit, p in clear:
        assert cell["differs"] == np.sign(fit.params[1]) * (p < 0.05)


def test_a_weighted_interval_is_wilsons_on_the_effective_base():
    weights, hit = np.tile([0.5, 1, 1, 3], 50), np.arange(200) < 60
    rows, base = row_sums(weights), kish(weights)
    expected = proportion_confint(DescrStatsW(hit, weights).mean * base, base, method="wilson")
    assert sampled_rate_interval(rows[hit].sum(axis=0), rows.sum(axis=0), 1e12) == pytest.approx(expected, abs=1e-6)


def test_heavy_rows_in_a_rare_category_get_the_sandwich_variance():
    hit = np.arange(400) < 30
    weights = np.random.default_rng(0).lognormal(0, 0.4, 400) * np.where(hit, 4, 1)
    part, whole = row_sums(weights[hit]).sum(axis=0), row_sums(weights).sum(axis=0)
    fit = WLS(hit.astype(float), np.ones(400), weights).fit(cov_type="HC0")
    variance = fit.params[0] * (1 - fit.params[0]) / effective_base(whole) * extra_variance(part, whole)
    assert extra_variance(part, whole) > 1.2
    assert variance == pytest.approx(fit.bse[0] ** 2)


def test_an_audit_of_useless_predictions_gives_the_weighted_samples_own_interval():
    source = survey(20_000).with_columns(label="category", category=pl.lit("a"), w=pl.int_range(20_000) % 3 + 1)
    sheet = source.with_row_index("row", 1).head(300).select("row", "text", "label")
    weights = source["w"].to_numpy()[:300]
    for cell in cells(build_report(source, weight="w", audit=sheet, quotes=False)):
        share = DescrStatsW((sheet["label"] == cell["category"]).to_numpy(), weights).mean
        expected = proportion_confint(share * kish(weights), kish(weights), method="wilson")
        assert [cell["share"], cell["low"], cell["high"]] == pytest.approx([share, *expected], abs=0.003)


@pytest.mark.parametrize("table", [[[60, 40], [45, 55]], [[2, 98], [30, 400]], [[31.4, 50.2], [140.7, 99.9]]])
def test_a_difference_is_scipys_g_test(table):
    (hits, other_hits), (base, other_base) = np.array(table)[:, 0], np.sum(table, axis=1)
    score = difference_score(hits / base, base, other_hits / other_base, other_base)
    assert p_values(score) == pytest.approx(chi2_contingency(table, lambda_="log-likelihood").pvalue)


def test_the_exact_test_is_scipys_fisher_test():
    random = np.random.default_rng(0)
    sizes = np.stack([random.integers(1, 30, 60), random.choice([1, 7, 25, 400, 90_000], 60)])
    hits = random.integers(sizes + 1)
    tests = compare_shares(hits[0] / sizes[0], sizes[0], hits[1] / sizes[1], sizes[1], exact=True)
    expected = [fisher_exact(table).pvalue for table in np.stack([hits, sizes - hits]).T]
    assert tests.p_value == pytest.approx(expected, rel=1e-6)
    assert (tests.min_p_value <= tests.p_value).all()


def test_a_trend_is_the_linear_by_linear_test_on_midranks():
    hits, bases = np.array([10.0, 31, 25, 60]), np.array([100.0, 240, 150, 300])
    expected = Table(np.c_[bases - hits, hits]).test_ordinal_association(bases.cumsum() - bases / 2, np.arange(2))
    assert trend_score((hits / bases)[:, None], bases[:, None]) == pytest.approx(expected.zscore, rel=0.002)


@pytest.mark.parametrize("seed", range(5))
def test_the_correction_is_holms(seed):
    p = np.random.default_rng(seed).random(30) ** 6
    assert significant(np.r_[p, np.nan]).tolist() == [*multipletests(p, method="holm")[0], False]
