import numpy as np
import pandas as pd
import pytest

import cellogic as cl


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    """A model from its statements."""
    folder = tmp_path_factory.mktemp("models")

    def loaded(verb, statements):
        (path := folder / "model.pl").write_text(f"cellogic_model({verb}, 1).\n{statements}\n")
        return cl.load(path)

    return loaded


@pytest.fixture(scope="session")
def people():
    random, count = np.random.default_rng(0), 240
    first, last = random.choice(["Ann", "Bo", "Cy", "Dee"], count), random.choice(["Lee", "Ray", "Fox"], count)
    frame = pd.DataFrame({"name": [f"{a} {b}" for a, b in zip(first, last, strict=True)]})
    frame["tubs"], frame["price"] = random.integers(1, 200, count), random.integers(100, 900, count) / 100
    frame.loc[[7, 130, 239], "name"] = "Cher"
    return frame


@pytest.fixture(scope="session")
def surnames(load):
    return load(
        "transform",
        """source(table(people, header, [column(name, text), column(last, text)])). typed([]).
        fill(last, text, skip_blanks, [name], chain(column(1), word(2))).""",
    )


@pytest.fixture(scope="session")
def big_buyers(load):
    return load(
        "select",
        """relation(people, table(people, header, [column(name, text), column(tubs, integer)])).
        output(people, [name, tubs]). query(people, [[value(tubs, at_least(150))]], []).""",
    )
