import itertools

import numpy as np
import pandas as pd
import pytest
from kymatio.scattering2d.frontend.numpy_frontend import ScatteringNumPy2D as Kymatio
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks
from support import assert_near, noise

from scatterscope import Refusal
from scatterscope.sklearn import Scattering2D


@pytest.mark.parametrize("shape", [(3, 96), (3, 2 * 96), (3, 8, 12)])
def test_rows_are_kymatios(shape):
    x, ours = noise(*shape), Scattering2D(2, (8, 12))
    rows = ours.fit_transform(x)
    assert rows.dtype == np.float32 and len(ours.get_feature_names_out()) == rows.shape[1]
    assert_near(rows, Kymatio(2, (8, 12))(x.reshape(-1, 8, 12)).reshape(3, -1))
    np.testing.assert_array_equal(ours.predict(x), rows)


@pytest.mark.parametrize("dtype", [">f8", np.longdouble])
def test_no_kind_of_double_is_rounded_to_float32(dtype):
    x, ours = noise(3, 96, dtype=np.float64), Scattering2D(2, (8, 12))
    np.testing.assert_array_equal(ours.transform(x.astype(dtype)), ours.transform(x), strict=True)
    for container in (pd.DataFrame, list):
        np.testing.assert_array_equal(
            ours.transform(container(x.astype(dtype))), ours.transform(x), strict=True
        )


def test_columns_are_named_as_the_command_lines():
    assert Scattering2D(2, (8, 12)).get_feature_names_out()[11] == "c0_S1_j0_l0_y1_x2"


def test_a_clone_keeps_further_keys_to_itself():
    first, x = Scattering2D(2, (8, 8), border="zero"), noise(2, 64)
    np.testing.assert_array_equal(clone(first).transform(x), first.transform(x))
    assert clone(first).set_params(oversampling=1, L=1).transform(x).shape == (2, 4 * 16)
    assert repr(first) == "Scattering2D(J=2, border='zero', shape=(8, 8))"


def test_a_grid_search_scores_each_setting_as_a_model_made_with_it():
    def model(**settings):
        maps = Scattering2D(shape=(8, 8), **settings)
        return Pipeline([("maps", maps), ("scale", StandardScaler()), ("fit", RidgeClassifier())])

    x, y = (array[:400].astype(np.uint8) for array in load_digits(return_X_y=True))
    grid = {"maps__J": [1, 3], "maps__border": ["zero", "reflect"]}
    search = GridSearchCV(model(J=2), grid, cv=2, error_score="raise").fit(x, y)
    models = [model(J=scales, border=border) for scales, border in itertools.product(*grid.values())]
    expected = [cross_val_score(each, x, y, cv=2).mean() for each in models]
    assert list(search.cv_results_["mean_test_score"]) == expected
    assert search.best_score_ == max(expected) > min(expected) > 0.8


def test_a_subclass_may_have_arguments_of_its_own():
    class Small(Scattering2D):
        def __init__(self, scale=1):
            super().__init__(2, (8, 8), L=4, max_order=1)
            self.scale = scale

    assert clone(Small(scale=2)).fit_transform(noise(3, 64)).shape == (3, 9 * 4)
    assert Small()(noise(8, 8)).shape == (9, 2, 2)


def test_rows_must_be_as_wide_as_those_that_it_was_fitted_on():
    with pytest.raises(Refusal, match="192 features, but Scattering2D is expecting 64"):
        Scattering2D(2, (8, 8)).fit(noise(2, 64)).transform(noise(2, 192))


def test_no_rows_give_no_rows():
    assert Scattering2D(2, (8, 8)).transform(noise(0, 64)).shape == (0, 324)


@pytest.mark.parametrize(
    ("parameters", "shape", "cause"),
    [
        ({}, (2, 32), "64 pixels, not 32"),
        ({}, (2, 8, 8, 3), "spatial size"),
        ({"J": 9}, (2, 64), "J=9 is too large"),
        ({"angles": 4}, (2, 64), "angles"),
        ({"out_type": "list"}, (2, 64), "must be 'array'"),
    ],
)
def test_fit_refuses_by_name(parameters, shape, cause):
    with pytest.raises(Refusal, match=cause):
        Scattering2D(2, (8, 8)).set_params(**parameters).fit(noise(*shape))


@pytest.mark.parametrize("fitted", [False, True])
def test_a_data_frame_comes_out_with_every_channel_named(fitted):
    x, ours = (
        pd.DataFrame(noise(3, 2 * 64), list("abc")),
        Scattering2D(2, (8, 8)).set_output(transform="pandas"),
    )
    frame = (ours.fit(x) if fitted else ours).transform(x)
    assert list(frame.index) == list("abc") and list(frame.columns[[0, 324]]) == [
        "c0_S0_y0_x0",
        "c1_S0_y0_x0",
    ]
    np.testing.assert_array_equal(frame, Scattering2D(2, (8, 8)).transform(x.to_numpy()))


def test_columns_must_come_in_the_order_that_it_was_fitted_on():
    x = pd.DataFrame(noise(2, 4), columns=list("abcd"))
    with pytest.raises(ValueError, match="same order"):
        Scattering2D(1, (2, 2)).fit(x).transform(x[list("dcba")])


CHECKED = Scattering2D(1, (2, 2), L=2)
FURTHER_CHECKS = [
    "check_dataframe_column_names_consistency",
    "check_global_output_transform_pandas",
    "check_set_output_transform",
    "check_set_output_transform_pandas",
    "check_transformer_get_feature_names_out",
    "check_transformer_get_feature_names_out_pandas",
]


@pytest.fixture
def rows_of_whole_images(monkeypatch):
    """scikit-learn's checks make rows of any width. Each of their values becomes an image of 2 by 2."""
    monkeypatch.setattr(estimator_checks, "_enforce_estimator_tags_X", lambda _, X, **__: np.tile(X, 4))


@estimator_checks.parametrize_with_checks([CHECKED])
def test_scikit_learns_checks(estimator, check, rows_of_whole_images):
    check(estimator)


@pytest.mark.parametrize("name", FURTHER_CHECKS)
def test_scikit_learns_checks_of_names(name, rows_of_whole_images):
    getattr(estimator_checks, name)("Scattering2D", CHECKED)
