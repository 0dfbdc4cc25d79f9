"""Adds the fixtures that are missing: `.venv/bin/python -m tests.stored.make`.

A fixture stands for a file that a user has kept, so one that is there is never written again. If it no longer opens,
mend the code that reads it. A new kind of model needs a case in cases.py, and a new format version gets a folder of its
own. Read each new answer.json before you commit it: it is what the code gave, and nothing has checked it yet.
"""

import json
import os
import shutil
import tempfile
from functools import partial
from pathlib import Path
from unittest.mock import patch

import openpyxl

import cellogic as cl
from cellogic.cli.demo import ice_cream
from cellogic.core.model import FORMAT_VERSION
from tests.stored import answers
from tests.stored.cases import CASES


def saved_model(case, folder):
    model, data = case()
    model.save(folder / "model.pl")
    if isinstance(data, str):
        (folder / "input.txt").write_text(data, encoding="utf-8")
    else:
        data.save(folder / "input.xlsx")
    return answers.model_answer(model, folder)  # of the model as it was learned, and not as it is loaded


def marked_workbook(folder):
    path = folder / "marked.xlsx"
    selected = cl.select(ice_cream.colored_sales()).workbook
    cl.transform(selected, "Code", examples={2: "PIS", 4: "LEM"}, table="sales").workbook.save(path)
    return answers.workbook_answer(path)


def retyped_workbook(folder):
    """Only the record of checksums tells that one of our values has become the user's."""
    marked_workbook(folder)
    book = openpyxl.load_workbook(path := folder / "marked.xlsx")
    book["sales"]["E6"] = "NUT"
    book.save(path)
    return answers.workbook_answer(path)


def counted_choices(folder):
    """Its user has always clustered a sheet for which `select` would come first."""
    ice_cream.colored_sales().save(folder / "input.xlsx")
    with patch.dict(os.environ, CELLOGIC_DATA=str(folder)):
        for _ in range(12):
            next(each for each in cl.suggest(folder / "input.xlsx") if each.verb == "cluster").taken()
        return answers.choices_answer(folder)


MAKERS = {name: partial(saved_model, case) for name, case in CASES.items()}
MAKERS |= {"marked-workbook": marked_workbook, "retyped-workbook": retyped_workbook, "choices": counted_choices}


def add_missing(home, makers=MAKERS):
    for name, make in makers.items():
        if not (home / name).exists():
            with tempfile.TemporaryDirectory() as scratch:  # so that a failure leaves no half of a fixture
                (folder := Path(scratch, name)).mkdir()
                answer = json.dumps(make(folder), indent=1, ensure_ascii=False)
                (folder / "answer.json").write_text(f"{answer}\n", encoding="utf-8")
                shutil.copytree(folder, home / name)
            print(f"Added {home / name}")


if __name__ == "__main__":
    add_missing(answers.HERE / f"version{FORMAT_VERSION}")
