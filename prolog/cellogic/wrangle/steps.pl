:- module(cellogic_wrangle_steps,
          [ run_steps/3,                % +Program, +Table, -Result
            steps_result/3              % +Program, +Table, -Result
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module('../support/search', [refuse/3]).
:- use_module(library, []).
:- use_module(operators, [apply_operator/3]).
:- use_module(printing, [step_english/2]).

/** <module> Run a program of table operators */

%!  run_steps(+Program, +Table, -Result) is det.
%
%   @error bad_input, which names the first step that does not fit.

run_steps(Program, Table, Result) :- foldl(step, Program, 1-Table, _-Result).

step(Operator, Number-Table, Next-Result) :-
    Next is Number + 1,
    (   apply_operator(Operator, Table, Result)
    ->  true
    ;   ( step_english(Operator, Phrase) -> true ; term_string(Operator, Phrase) ),
        refuse(bad_input, "Step ~d (~w) does not fit this sheet: its layout has changed. Learn the program again.",
               [Number, Phrase])
    ).

%!  steps_result(+Program, +Table, -Result) is semidet.

steps_result(Program, Table, Result) :- foldl(apply_operator, Program, Table, Result).
