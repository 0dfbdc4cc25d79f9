import pytest

import cellogic as cl
from benchmarks.ilp_tasks import FAMILIES, KINDS, generate

# Prints each example of a task that its program gets wrong. A task runs in a module of its own.
ERRORS = """
errors(Folder) :-
    forall(member(Name, ['/bk.pl', '/program.pl']), ( atom_concat(Folder, Name, File), load_files(Folder:File, []) )),
    forall(( member(End, ['/exs.pl', '.test.pl']), atom_concat(Folder, End, File),
             read_file_to_terms(File, Examples, []), member(Example, Examples), Example =.. [Sign, Goal],
             ( call(Folder:Goal) -> Sign == neg ; Sign == pos ) ),
           ( print(Folder-Example), nl )).
"""


@pytest.fixture
def errors(swipl, tmp_path):
    def run(programs):
        for folder, program in programs.items():
            (folder / "program.pl").write_text(program + "\n")
        (checker := tmp_path / "errors.pl").write_text(ERRORS)
        return swipl(f"maplist(errors, {[str(folder) for folder in programs]})", checker).splitlines()

    return run


def test_every_solution_agrees_with_the_labels(errors, tmp_path):
    assert FAMILIES == ["trains", "zendo", "kinship", "graphs", "lists", "robots", "strings"]
    tasks = [generate(name, 1, examples=10, unseen=20, irrelevant=4) for name in KINDS]
    assert errors({task.write(tmp_path): task.solution for task in tasks}) == []


def test_noise_flips_its_share_of_the_training_examples_and_no_others(errors, tmp_path):
    clean, noisy = generate("last", examples=20), generate("last", examples=20, noise=0.1)
    assert noisy.noisy and not clean.noisy
    assert noisy.test == clean.test
    assert len(errors({noisy.write(tmp_path): noisy.solution})) == 4


@pytest.mark.parametrize("name", ["trains_one_car", "ancestor", "reaches_red", "dropk", "robot_to_top", "domain"])
def test_a_task_follows_its_seed_and_is_scored_on_unseen_examples(name):
    task = generate(name, 3, examples=12, unseen=30)
    assert task == generate(name, 3, examples=12, unseen=30) != generate(name, 4, examples=12, unseen=30)
    assert [sign for _, sign in task.train].count(True) == 12 and len(task.train) == 24
    assert len({example for example, _ in [*task.train, *task.test]}) == 24 + 60
    assert generate(name, 3, examples=5, unseen=30).test == task.test


def test_the_bias_and_the_examples_can_say_less():
    full, bare = generate("length", irrelevant=3), generate("length", types=False, directions=False, negatives=False)
    assert full.bias.count("body_pred") == bare.bias.count("body_pred") + 3
    assert "type(" in full.bias and "direction(" in full.bias
    assert "type(" not in bare.bias and "direction(" not in bare.bias
    assert all(sign for _, sign in bare.train) and not all(sign for _, sign in bare.test)


@pytest.mark.parametrize(
    ("name", "options", "complaint"),
    [("lasst", {}, "no task"), ("last", {"noise": 2}, "between 0 and 1"), ("grandparent", {"examples": 5000}, "only")],
)
def test_a_task_that_cannot_be_made_is_refused(name, options, complaint):
    with pytest.raises(ValueError, match=complaint):
        generate(name, **options)


def test_the_list_programs_are_learned_from_ten_examples_of_each_sign(errors, tmp_path):
    programs = {}
    for name, size in {
        "last": 7,
        "length": 7,
        "droplast": 8,
        "dropk": 7,
        "sorted": 9,
        "finddupl": 7,
        "reverse": 8,
    }.items():
        folder = generate(name, 2, examples=10).write(tmp_path)
        model = cl.learn(folder)
        assert model.size == size, model.prolog
        programs[folder] = model.prolog
    assert errors(programs) == []
