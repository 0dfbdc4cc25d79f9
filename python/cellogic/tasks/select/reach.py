"""The joins that a selection follows, for a table that comes in parts."""

from collections.abc import Iterator, Mapping

from cellogic.engines import Term
from cellogic.schema import Relationship


def join_paths(query: Term, titles: Mapping[str, str]) -> Iterator[tuple[Relationship, ...]]:
    """The chains of joins that the query's conditions follow, between tables by their titles."""

    def chains(condition: Term) -> Iterator[list[Term]]:
        match condition.name, condition.args:
            case "not", (inner,):
                yield from chains(inner)
            case "some", (link, inner):
                yield from ([link, *rest] for rest in ([], *(chain for each in inner for chain in chains(each))))
            case (("count" | "sum"), (path, *_)):
                yield path

    table, alternatives, _ = query.args
    for chain in (chain for conditions in alternatives for each in conditions for chain in chains(each)):
        starts = [table, *(link.args[1] for link in chain)]
        yield tuple(
            Relationship.between(titles[start], tuple(link.args[0]), titles[link.args[1]], tuple(link.args[2]))
            for start, link in zip(starts, chain, strict=False)
        )
