import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import cellogic as cl
from cellogic import AugmentStep, TransformStep

RNG = np.random.default_rng(0)
SHOPS = pd.DataFrame({"shop_id": range(100, 130), "seats": RNG.integers(5, 80, 30), "noise": RNG.random(30)})
SALES = pd.DataFrame({"shop_id": RNG.integers(100, 130, 150), "hour": RNG.integers(8, 20, 150)}, RNG.permutation(150))
CONES = (SALES.shop_id.map(SHOPS.set_index("shop_id").seats) * 3 + RNG.normal(0, 5, 150)).rename("cones")
CODES = pd.DataFrame({"code": [f"{RNG.integers(100, 999)}-{'abc'[n % 3]}x" for n in range(30)]}, range(30, 0, -1))
EXAMPLES = pd.DataFrame({"code": ["17-qx", "2050-rx"], "kind": ["QX", "RX"]})


def test_augment_is_cross_validated_cloned_and_pickled():
    pipeline = make_pipeline(AugmentStep({"shops": SHOPS}), LinearRegression())
    assert cross_val_score(pipeline, SALES, CONES, cv=2, error_score="raise").min() > 0.9
    pipeline.fit(SALES, CONES)
    assert np.array_equal(pickle.loads(pickle.dumps(pipeline)).predict(SALES), pipeline.predict(SALES))
    with pytest.raises(NotFittedError):
        clone(pipeline)[0].transform(SALES)


def test_rows_keep_their_index_and_do_not_depend_on_each_other():
    step = AugmentStep({"shops": SHOPS}).set_output(transform="pandas")
    made = step.fit_transform(SALES, CONES.to_numpy())
    assert list(made) == list(step.get_feature_names_out()) == ["shop_id", "hour", "shops.seats"]
    pd.testing.assert_frame_equal(step.transform(SALES.iloc[[7, 3]][["hour", "shop_id"]]), made.iloc[[7, 3]])
    assert step.transform(SALES.head(1).assign(shop_id=999))["shops.seats"].isna().all()


@pytest.mark.parametrize("base", [None, "sales"])
def test_the_table_that_x_came_from_gives_nothing_away(base):
    X, y = SALES.assign(sale_id=range(150)), pd.Series(RNG.normal(size=150), SALES.index, name="luck")
    lake = {"sales": X.assign(luck=y, nearly=y + RNG.normal(0, 0.5, 150)), "shops": SHOPS}
    step = AugmentStep(lake, base=base).fit(X[:100], y[:100])
    assert not [name for name in step.get_feature_names_out() if name.startswith("sales.")]


def test_transform_is_cross_validated_cloned_and_pickled():
    encode = make_column_transformer((OneHotEncoder(sparse_output=False), ["kind"]))
    pipeline = make_pipeline(TransformStep(examples=EXAMPLES), encode, LinearRegression()).set_output(
        transform="pandas"
    )
    y = np.arange(30) % 3 * 2.0
    assert cross_val_score(pipeline, CODES, y, cv=2, error_score="raise").min() > 0.99
    copy = pickle.loads(pickle.dumps(clone(pipeline).fit(CODES, y)))
    assert copy.predict(pd.DataFrame({"code": ["5-cx"]})) == pytest.approx([4])


def test_transform_learns_from_the_rows_of_fit_alone():
    train = pd.DataFrame({"name": ["Ada Byron", "Alan Turing"], "short": ["BYRON", None]})
    test = pd.DataFrame({"name": ["Mary Lee", "Kurt Godel"], "short": ["mary", None]})
    assert TransformStep("short").fit(train).transform(test).short.tolist() == ["mary", "GODEL"]


def test_learned_models_are_steps(tmp_path):
    model = cl.transform(pd.concat([EXAMPLES, CODES])).model
    model.save(tmp_path / "kind.pl")
    for given in (model, tmp_path / "kind.pl"):
        assert clone(TransformStep(model=given)).fit_transform(CODES).kind.tolist()[:2] == ["AX", "BX"]
    joins = cl.augment(cl.Workbook({"sales": SALES.assign(cones=CONES), "shops": SHOPS}), target="cones").model
    step = pickle.loads(pickle.dumps(clone(AugmentStep(model=joins)).fit(SALES)))
    assert step.transform(SALES)["shops.seats"].corr(CONES) > 0.9
    with pytest.raises(cl.BadInput, match="takes a model of augment"):
        AugmentStep(model=model).fit(SALES)


def test_bad_input_is_named():
    with pytest.raises(cl.BadInput, match="must be a DataFrame"):
        AugmentStep({"shops": SHOPS}).fit(SALES.to_numpy(), CONES)
    with pytest.raises(cl.BadInput, match="needs y"):
        AugmentStep({"shops": SHOPS}).fit(SALES)
    with pytest.raises(cl.BadInput, match="no column 'code'"):
        TransformStep(examples=EXAMPLES).fit(CODES).transform(SALES)
