:- module(test_own_background, []).
:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/synthesis/learn').
:- use_module('../../../prolog/cellogic/synthesis/own_background').
:- use_module('../../../prolog/cellogic/synthesis/run').

% The relation runs backward, from a typed name to the code that a program must find.
own_file("
metarule(by_depot(Q), 1, [ (p(A, B) :- call(Q, A, C), depot(C, B)) ]).
depot(\"k7\", \"Walnut Wharf\").
depot(\"q2\", \"Fig Street\").
depot(\"z9\", \"Bramble Yard\").
").

load_own :-
    own_file(Text),
    tmp_file_stream(File, Out, [extension(pl)]),
    write(Out, Text),
    close(Out),
    call_cleanup(load_background(File, _), delete_file(File)).

:- begin_tests(own_background, [setup(load_own)]).

test(metarule_with_a_relation, Output == "Bramble Yard") :-
    learn_transform([["to k7 now"]-"Walnut Wharf", ["at q2 later"]-"Fig Street"], [["by z9 soon"]], [],
                    learned(_, Program, _, _)),
    Program = by_depot(_),
    run_program(Program, row("by z9 soon"), Output),
    \+ run_program(Program, row("by x1 soon"), _).

:- end_tests(own_background).
