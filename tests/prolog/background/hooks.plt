:- module(test_background_hooks, []).
:- encoding(utf8).
:- use_module(library(plunit)).
:- use_module(library(prolog_wrap)).
:- use_module('../../../prolog/cellogic/synthesis/registry', [domain_module/2]).
:- use_module('../../../prolog/cellogic/synthesis/rounds', [quick_search/5]).

% The learner passes over an error in a hook, and with it over the rest of that file's proposals.

:- dynamic raised/2.

cell(Text) :-
    member(Text, [ "", " ", "-", "0", "-0.50", "1e400", "12,34,567.5", "1/0", "3 1/2 ft", "($7) 5%", "0x1F", "XIV",
                   "31/02/2021", "2021-03-04T05:06:07+01:00", "Mon 9-11PM", "25:61", "227", "0000", "Q3 2021",
                   "Dr. Ana de la Cruz, PhD", "A.", ", ,", "ÿ µ ß İ", "東京 😀", "a@b", "+1 (415) 555-0178 x2",
                   "https://u@a.co.uk:80/p?q=%zz#f", "C:\\a\\.b", "1 Elm St, Reno, NV 89501", "#0a0", "::1",
                   "{\"a\": [1, {", "<b>&#x110000;</b>", "a;;b\nc", "Acme Ltd.", "12h", "kg", "~w {YYYY}" ]).

hook(Module:Head) :-
    domain_module(_, Module),
    member(Head, [forward(_, _, _, _, _), backward(_, _, _, _, _), inverse(_, _, _, _)]).

watch :-
    forall(hook(Module:Head),
           wrap_predicate(Module:Head, watched, Call,
                          catch(Call, error(Error, _), ( assertz(test_background_hooks:raised(Module, Error)), fail )))).

unwatch :- forall(hook(Module:Head), ( functor(Head, Name, Arity), unwrap_predicate(Module:Name/Arity, watched) )).

% Each cell is an input beside its neighbor, and the answer to a cell further on.
task(Examples, Probes) :-
    findall(Text, cell(Text), Cells),
    append(Cells, Cells, Twice),
    nth0(Index, Cells, Text),
    member(Distance, [0, 2, 7]),
    Next is Index + 1, nth0(Next, Twice, Neighbor),
    Far is Index + Distance, nth0(Far, Twice, Output),
    Examples = [row(Text, Neighbor)-Output],
    Probes = [row(Neighbor, Text), row(Output, "")].

:- begin_tests(background_hooks, [setup(watch), cleanup(unwatch)]).

test(no_hook_raises_an_error, Errors == []) :-
    forall(task(Examples, Probes), quick_search(Examples, Probes, [strategy(global)], 9, _)),
    findall(Module-Error, retract(raised(Module, Error)), All),
    sort(All, Errors).
test(an_error_would_be_seen, [cleanup(retractall(raised(_, _)))]) :-
    \+ cellogic_cuts:forward(text, [f(x)], ["a"], _, _),
    once(raised(cellogic_cuts, _)).

:- end_tests(background_hooks).
