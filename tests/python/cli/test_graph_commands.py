"""`cellogic communities` and `cellogic blocks`."""

from pathlib import Path

import networkx as nx

import cellogic as cl


def test_communities_writes_a_workbook_a_picture_and_a_model_that_applies(cellogic):
    nx.to_pandas_edgelist(nx.barbell_graph(4, 0)).to_csv("ties.csv", index=False)
    files = ["-o", "out.xlsx", "--plot", "out.svg", "--save-model", "model.pl"]
    cellogic("communities", "ties.csv", "-k", "2", "--hint", "must_link(0, 1, 0.5)", *files)
    assert "".join(map(str, cl.read("out.xlsx").tables["nodes"].frame["cluster"])) == "11112222"
    assert "<svg" in Path("out.svg").read_text()
    assert "8 nodes kept their clusters" in cellogic("apply", "model.pl", "ties.csv").out


def test_blocks_gives_scripts_the_links_and_the_mixing(cellogic):
    nx.to_pandas_edgelist(nx.ring_of_cliques(4, 5)).to_csv("ties.csv", index=False)
    answer = cellogic("blocks", "ties.csv", "--shape", "ring", "--edges", "source,target", "--json").json
    assert len(answer["links"]) == 4
    assert answer["mixing"]["1"]["1"] == 1
