"""augment's view: the relationship graph and the join trees, each editable, and the score after each edit."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from nicegui import ui

from cellogic.cells.wording import counted
from cellogic.web.desk import Desk
from cellogic.web.solving import Outcome
from cellogic.web.views.graph import MOST_TABLES, Link, draw_graph, link_ends, link_title
from cellogic.web.views.parts import Section, box, button, heading, icon_button, text

_MOST_FEATURES = 60
_LOOK = "dense outlined"


class JoinsView(Section):
    def __init__(self, desk: Desk) -> None:
        super().__init__("joins", self._draw_all, lambda: desk.outcome)
        self._desk = desk

    def _draw_all(self) -> None:
        if (outcome := self._desk.outcome) and (data := outcome.joins):
            with box("card stack wide"):
                self._relationships(data)
            with box("card stack"):
                self._trees(data)
            with box("stack"):
                with box("card stack scores"):
                    self._scores(outcome, data)
                with box("card stack"):
                    self._features(data)

    def _relationships(self, data: Mapping[str, Any]) -> None:
        desk, tables = self._desk, self._desk.now.book.tables
        joins = [join for tree in data["trees"] if tree["shown"] for join in tree["joins"]]
        used = {frozenset(link_ends(join["relationship"])) for join in joins}

        def is_used(link: Link) -> bool:
            return frozenset(link_ends(link)) in used

        with box("line"):
            heading("Relationships")
            text("Click a table or a line to change it. Solid ones are in use.", "muted grow")
            least = ui.number("Least score", value=data["threshold"], min=0, max=1, step=0.1).props(_LOOK)
            least.classes("narrow")

            def set_threshold() -> None:
                if least.value not in (None, data["threshold"]):
                    desk.revise(f"Least score {least.value:g}", "with_threshold", least.value)

            least.on("blur", set_threshold, []).on("keydown.enter", lambda: least.run_method("blur"), [])
            button("Add", self._adding, "outline", "add").props('aria-label="Add a relationship"')
        links = [link for link in data["relationships"] if link["score"] >= data["threshold"] or is_used(link)]
        with box("scroll"):
            joined = {join["relationship"]["right"] for join in joins}
            on_table, on_link = partial(self._table, data), partial(self._links, data)
            draw_graph(data["base"], list(tables), links, joined, is_used, on_table, on_link)
        if len(tables) > MOST_TABLES:
            text(f"The nearest {MOST_TABLES} of {len(tables):,} tables are drawn.", "muted")
        self._editor = box("editor stack")

    def _table(self, data: Mapping[str, Any], name: str) -> None:
        steps = [step for step in data["steps"] if step["table"] == name]
        with self._editor.clear():
            text(name, "strong")
            if name == data["base"]:
                text(f"The base table, which holds {data['target']}.", "muted")
                return
            for step in steps:
                text(f"{step['outcome'].capitalize()}: {step['reason']}.", "muted")
            with box("line wrap"):
                # The search knows by which table it came, or would have come, to this one.
                path, known = [name], {step["table"]: step["relationship"] for step in reversed(data["steps"])}
                while (link := known.get(path[0])) and link["left"] not in (data["base"], *path):
                    path.insert(0, link["left"])
                button("Join this table", partial(self._desk.revise, f"Join {name}", "add_path", *path), "outline")
                button("Look at its rows", partial(self._look_at, name))

    def _look_at(self, table: str) -> None:
        self._desk.look(sheet=self._desk.now.book.tables[table].sheet, view="sheet")

    def _links(self, data: Mapping[str, Any], clicked: Link) -> None:
        """One line stands for all relationships between two tables."""
        tables = {clicked["left"], clicked["right"]}
        with self._editor.clear():
            for link in [link for link in data["relationships"] if {link["left"], link["right"]} == tables][:6]:
                self._link(link)

    def _link(self, link: Link) -> None:
        title, ends, revise = link_title(link), link_ends(link), self._desk.revise
        with box("line"):
            with box("grow"):
                text(title, "strong")
                text("; ".join(link["reasons"]), "muted")
            score = ui.number("Score", value=round(link["score"], 2), min=0, max=1, step=0.1).props(_LOOK)
            score.classes("narrow")
            button("Set score", lambda: revise(f"Score {title}", "rescore", *ends, score.value), "outline")
            button("Remove", partial(revise, f"Remove {title}", "remove_relationship", *ends), "outline")

    def _adding(self) -> None:
        tables = self._desk.now.book.tables
        names = [f"{name}.{column.name}" for name, table in tables.items() for column in table.columns]

        def add() -> None:
            if one.value and other.value:
                self._desk.revise(f"Add {one.value} = {other.value}", "add_relationship", one.value, other.value)

        with self._editor.clear(), box("line"):
            one = ui.select(names, label="This column", with_input=True).props(_LOOK).classes("grow")
            other = ui.select(names, label="matches", with_input=True).props(_LOOK).classes("grow")
            button("Add it", add, "unelevated")

    def _trees(self, data: Mapping[str, Any]) -> None:
        heading("Join trees")
        for number, tree in enumerate(data["trees"]):
            with box("tree shown" if tree["shown"] else "tree"):
                with box("line"):
                    score, size = tree["score"], counted(len(tree["joins"]), "join")
                    text(f"{size}: {score['metric']} {score['value']:z.3f}", "strong grow")
                    if tree["shown"]:
                        text("in use", "badge")
                    else:
                        button(
                            "Use", partial(self._desk.revise, f"Use the tree of {size}", "trees", number), "flat dense"
                        )
                text(data["base"])
                self._branches(tree, data["base"])

    def _branches(self, tree: Mapping[str, Any], parent: str) -> None:
        for join in (join for join in tree["joins"] if join["parent"] == parent):
            name = join["name"]
            with box("branch"):
                with box("line"):
                    text(name)
                    matched = f", {join['match_rate']:.0%} matched" if join["match_rate"] is not None else ""
                    text(counted(len(join["features"]), "column") + matched, "muted grow")
                    if tree["shown"]:
                        title = f"Leave out {name}"
                        icon_button("close", title, partial(self._desk.revise, title, "remove_path", name))
                self._branches(tree, name)

    def _scores(self, outcome: Outcome, data: Mapping[str, Any]) -> None:
        heading(f"{data['score']['metric'][0].upper()}{data['score']['metric'][1:]} after each edit")
        with box("line"):
            text(f"{data['base']} alone", "grow muted")
            text(f"{data['score']['base']:z.3f}", "muted")
        before = data["score"]["base"]
        for edit, result, refusal in outcome.revisions:
            value = result.score.value
            with box("line revision"):
                text(edit.title if edit else "Automatic joins", "grow")
                text("refused" if refusal else f"{value - before:+z.3f}", "muted")
                text(f"{value:z.3f}", "strong score")
            if refusal:
                text(refusal, "notice")
            before = value

    def _features(self, data: Mapping[str, Any]) -> None:
        heading("Columns on offer")
        features = sorted(data["features"], key=lambda feature: not feature["kept"])
        if not features:
            text("None, since no table is joined.", "muted")
        for feature in features[:_MOST_FEATURES]:
            name, (title, method) = feature["name"], ("Drop", "drop") if feature["kept"] else ("Keep", "keep")
            with box():
                tick = ui.checkbox(name, value=feature["kept"]).props("dense")
                tick.on_value_change(partial(self._desk.revise, f"{title} {name}", method, name))
                text(feature["reason"], "muted reason")
        if len(features) > _MOST_FEATURES:
            text(f"{len(features) - _MOST_FEATURES:,} more are left out of this list.", "muted")
