"""Graphs as people store them, and colors on their nodes."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cellogic as cl
from cellogic.tasks.graphs.reading import read_graph

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
TIES = [("Ann", "Bo"), ("Ann", "Cy"), ("Bo", "Cy"), ("Cy", "Di"), ("Di", "Ed"), ("Di", "Flo"), ("Ed", "Flo")]
MATRIX = nx.to_pandas_adjacency(nx.Graph(TIES), dtype=int)
EDGES = pd.DataFrame(TIES, columns=["who", "knows"])
SPLIT = ["blue"] * 3 + ["red"] * 3


def lines(rows, separator=","):
    return "\n".join(separator.join(map(str, row)) for row in rows) + "\n"


FILES = {
    "edges": EDGES.to_csv(index=False),
    "both directions": lines([("from", "to"), *TIES, *(tie[::-1] for tie in TIES)]),
    "untidy": "Friends\n\n" + lines([("From", "To"), *TIES[:-1], (" ed ", "FLO")], ";"),
    "with a year": lines([("a", "b", "year"), *((*tie, 2000 + n) for n, tie in enumerate(TIES))]),
    "matrix": MATRIX.to_csv(),
    "matrix with no row names": MATRIX.to_csv(index=False),
    "matrix in another order": MATRIX.iloc[:, ::-1].to_csv(index_label="name"),
    "half a matrix": MATRIX.where(np.tri(6) > 0, 0).to_csv(),
    "ticks": MATRIX.map(lambda tie: "x" * tie).to_csv(index_label="name"),
}


@pytest.mark.parametrize("name", FILES)
def test_every_way_to_save_a_graph_gives_the_same_one(tmp_path, name):
    (tmp_path / "graph.csv").write_text(FILES[name])
    graph = read_graph(tmp_path / "graph.csv")
    assert graph.names.tolist() == NAMES
    assert (graph.weights.toarray() == MATRIX.to_numpy()).all()


def test_a_matrix_of_numbered_nodes_is_read_with_and_without_their_numbers(tmp_path):
    numbered = pd.DataFrame(MATRIX.to_numpy(), range(1, 7), range(1, 7))
    for text in (numbered.to_csv(), numbered.to_csv(index=False, header=False)):
        (tmp_path / "graph.csv").write_text(text)
        graph = read_graph(tmp_path / "graph.csv")
        assert graph.names.tolist() == list("123456")
        assert (graph.weights.toarray() == MATRIX.to_numpy()).all()


def test_weights_add_up_and_a_bad_one_is_named():
    ties = pd.DataFrame({"from": list("aab"), "to": list("bbc"), "calls": [1, 2, 5]})
    assert read_graph(ties).weights.toarray().tolist() == [[0, 3, 0], [3, 0, 5], [0, 5, 0]]
    assert read_graph(ties, edges=["from", "to"]).weights.sum() == 6
    for wrong in (-1, None):
        with pytest.raises(cl.BadInput, match="data!C3"):
            read_graph(ties.assign(calls=[1, wrong, 5]))


def test_records_are_not_taken_for_ties():
    rng = np.random.default_rng(0)
    for names in (["x", "y"], ["taste", "look", "price", "service"]):
        assert read_graph(pd.DataFrame(rng.integers(1, 9, (30, len(names))), columns=names)).form == "neighbors"
    assert (
        read_graph(pd.DataFrame({"name": NAMES, "team": list("ababab"), "age": [3, 9, 4, 8, 2, 7]})).form == "neighbors"
    )


@pytest.mark.parametrize(
    ("sheets", "blue", "red"),
    [
        ({"ties": EDGES}, "ties!A2", "ties!A8:B8"),
        ({"ties": MATRIX.reset_index()}, "ties!A2:G2", "ties!G1"),
        ({"ties": MATRIX.reset_index()}, "ties!B1:B7", "ties!A7"),
        ({"ties": EDGES, "people": pd.DataFrame({"name": NAMES, "team": list("ababab")})}, "people!A2", "ties!B8"),
    ],
)
def test_colors_mark_nodes_and_a_saved_result_gives_the_same_again(tmp_path, sheets, blue, red):
    result = cl.communities(cl.Workbook(sheets).paint("blue", blue).paint("red", red))
    assert result.frame["cluster"].tolist() == SPLIT
    assert [change.after for change in result.changes if change.what == "value"] == SPLIT
    result.workbook.save(tmp_path / "out.xlsx")
    again = cl.communities(tmp_path / "out.xlsx")
    assert again.frame.to_dict("list") == result.frame.to_dict("list")
    assert list(again.workbook.sheets) == list(result.workbook.sheets)
    assert [note for note in again.notes if "given" in note] == [note for note in result.notes if "given" in note]


def test_a_list_of_nodes_that_misses_one_still_gives_its_colors_and_its_lone_nodes():
    people = pd.DataFrame({"name": ["Zed", *NAMES[:-1]], "age": range(20, 26)})
    book = cl.Workbook({"ties": EDGES, "people": people}).paint("blue", "people!A3").paint("red", "people!A7")
    result = cl.communities(book)
    assert result.frame["name"].tolist() == [*NAMES, "Zed"]
    assert result.frame["cluster"].tolist()[:6] == SPLIT
    assert any("Zed" in doubt.reason and "no ties" in doubt.reason for doubt in result.doubts)


def test_a_node_in_two_colors_is_named():
    with pytest.raises(cl.Conflict, match="Ann is in two clusters"):
        cl.communities(cl.Workbook({"ties": EDGES}).paint("blue", "A2").paint("red", "A3"))


@pytest.mark.parametrize("verb", ["communities", "blocks"])
@pytest.mark.parametrize(
    ("data", "given", "message"),
    [
        (EDGES, {"k": 7}, "cannot fill 7"),
        (EDGES, {"k": 1.5}, "whole number"),
        (EDGES, {"k": 1, "groups": [["Ann"], ["Bo"]]}, "2 colors"),
        (EDGES, {"groups": [["Ann"], ["Nobody"]]}, "no node 'Nobody'"),
        (EDGES, {"groups": ["Ann", "Bo"]}, "list of lists"),
        (EDGES, {"form": "adjacency"}, "no adjacency matrix"),
        (EDGES.head(0), {}, "no rows"),
        (nx.empty_graph(3), {}, "no ties"),
        (nx.Graph(), {}, "needs nodes"),
    ],
)
def test_bad_input_is_refused(verb, data, given, message):
    with pytest.raises(cl.Error, match=message):
        getattr(cl, verb)(data, **given)


@pytest.mark.parametrize("verb", ["communities", "blocks"])
def test_a_saved_model_places_new_nodes_and_its_prolog_runs(tmp_path, verb):
    graph = nx.relabel_nodes(nx.barbell_graph(5, 0), {0: "O'Neil $x$"})
    result = getattr(cl, verb)(graph, 2)
    result.model.save(tmp_path / "model.pl")
    model = cl.load(tmp_path / "model.pl")
    assert (model.explain(), model.prolog) == (result.model.explain(), result.model.prolog)
    graph.add_edges_from([("new", 7), ("new", 8), ("new", 9)])
    assert model.apply(graph).frame["cluster"].tolist() == list("11111222222")
    assert len(cl.kb(cl.Workbook({"ties": EDGES})).add(model).query("cluster_of(Node, '1')")) == 5
    with pytest.raises(cl.BadInput, match="none of the model's nodes"):
        model.apply(EDGES)
    result.plot(tmp_path / "graph.svg")
    assert "<svg" in (tmp_path / "graph.svg").read_text()

    (tmp_path / "model.pl").write_text((tmp_path / "model.pl").read_text().replace("[1.0, ", "["))
    with pytest.raises(cl.BadInput, match="damaged"):
        cl.load(tmp_path / "model.pl")
