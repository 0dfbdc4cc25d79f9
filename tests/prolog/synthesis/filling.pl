:- module(test_filling, [filled_rows/4]).      % +Given, +Rest, -Got, -Wanted
:- use_module('../../../prolog/cellogic/synthesis/learn').
:- use_module('../../../prolog/cellogic/synthesis/run').

%!  filled_rows(+Given, +Rest, -Got, -Wanted) is det.
%
%   Learn from the pairs Given, and fill the rows of Rest. A bar separates columns, and `none` is an empty answer.

filled_rows(Given, Rest, Got, Wanted) :-
    maplist(cells, Given, Examples),
    maplist(cells, Rest, Rows),
    pairs_keys_values(Rows, Others, Wanted),
    once(learn_transform(Examples, Others, [], learned(_, Program, _, _))),
    maplist(filled(Program), Others, Got).

cells(Text-Output, Cells-Output) :- split_string(Text, "|", "", Cells).

filled(Program, Cells, Output) :-
    Row =.. [row|Cells],
    ( run_program(Program, Row, Text) -> Output = Text ; Output = none ).
