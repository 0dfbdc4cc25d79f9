:- module(cellogic_evidence,
          [ shown/3,                    % +Values, +Wanted, -Examples
            changed_example/3,          % +Examples, -Input, -Output
            some_input_has/2,           % +Examples, +Characters
            some_output_has/2,          % +Examples, +Characters
            contains/2,                 % +Text, +Part
            ascii/1,                    % +Text
            gives_outputs/2,            % :Step, +Examples
            gives_pieces/3,             % :Step, +Examples, -Results
            edits/3,                    % :Step, +Examples, -Cost
            changes/2,                  % :Step, +Examples
            typing_cost/2,              % +Text, -Cost
            naming_cost/3,              % +Text, +Values, -Cost
            spoken/2                    % ?Name, -Words
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../letters', [char_class/2]).
:- use_module('../strings', [has_any/2]).
:- set_prolog_flag(optimise, true).

/** <module> Whether the examples speak for an edit, and what its parameters cost

An example is `example(Input, Output, LowerOutput)`. Most checks ignore letter
case, because the learner can change the case of any text by itself.
*/

:- meta_predicate gives_outputs(2, +), gives_pieces(2, +, -), edits(2, +, -), changes(2, +).

%!  shown(+Values, +Wanted, -Examples) is det.
%
%   Examples pairs the arguments of a forward hook.

shown([Input|Inputs], [Output|Outputs], [example(Input, Output, Lower)|Examples]) :-
    !,
    string_lower(Output, Lower),
    shown(Inputs, Outputs, Examples).
shown(_, _, []).

%!  changed_example(+Examples, -Input, -Output) is semidet.
%
%   The first example whose output is neither blank nor its input.

changed_example(Examples, Input, Output) :-
    member(example(Input, Output, _), Examples),
    Input \== Output, Input \== "", Output \== "",
    !.

%!  some_input_has(+Examples, +Characters) is semidet.
%!  some_output_has(+Examples, +Characters) is semidet.
%!  contains(+Text, +Part) is semidet.
%!  ascii(+Text) is semidet.

some_input_has(Examples, Characters) :- member(example(Text, _, _), Examples), has_any(Text, Characters), !.

some_output_has(Examples, Characters) :- member(example(_, Text, _), Examples), has_any(Text, Characters), !.

contains(Text, Part) :- sub_string(Text, _, _, _, Part), !.

ascii(Text) :- string_bytes(Text, Bytes, utf8), string_length(Text, Length), length(Bytes, Length).

%!  gives_outputs(:Step, +Examples) is semidet.
%
%   Step gives each whole output.

gives_outputs(Step, Examples) :-
    forall(member(example(Input, _, Lower), Examples),
           ( call(Step, Input, Result), string_lower(Result, Lower) )).

%!  gives_pieces(:Step, +Examples, -Results) is semidet.
%
%   Step gives a part of each output, and not a blank on them all.

gives_pieces(Step, Examples, Results) :-
    maplist(piece(Step), Examples, Results),
    \+ forall(member(Result, Results), Result == "").

piece(Step, example(Input, _, Output), Result) :-
    call(Step, Input, Result),
    string_lower(Result, Lower),
    contains(Output, Lower).

%!  edits(:Step, +Examples, -Cost) is semidet.
%
%   Step gives a part of each output, and does more than to change the case.
%   Where it only shortens the inputs at their ends, a cut is the likelier meaning.

edits(Step, Examples, Cost) :-
    gives_pieces(Step, Examples, Results),
    foldl(effect, Examples, Results, none, Effect),
    effect_cost(Effect, Cost).

effect(example(Input, _, _), Result, Effect0, Effect) :-
    string_lower(Input, Before),
    string_lower(Result, After),
    (   ( Before == After ; Effect0 == edit ) -> Effect = Effect0
    ;   contains(Before, After) -> Effect = cut
    ;   Effect = edit
    ).

effect_cost(edit, 0).
effect_cost(cut, 2.5).

%!  changes(:Step, +Examples) is semidet.
%
%   Step changes some input. That is enough for a cleaning, after which other steps may follow.

changes(Step, Examples) :-
    member(example(Input, _, _), Examples),
    call(Step, Input, Result),
    Result \== Input,
    !.

%!  typing_cost(+Text, -Cost) is det.
%
%   The cost of Text as a parameter that the output alone explains.

typing_cost(Text, Cost) :- string_codes(Text, Codes), foldl(add_typing, Codes, 0, Cost).

add_typing(Code, Cost0, Cost) :- char_class(Code, Class), class_cost(Class, Own), Cost is Cost0 + Own.

class_cost(digit, 2).
class_cost(upper, 1.2).
class_cost(lower, 1.2).
class_cost(space, 0.3).
class_cost(other, 0.3).

%!  naming_cost(+Text, +Values, -Cost) is det.
%
%   The cost of Text as a parameter to look for in Values. A word that one
%   value alone holds is that row's data, and no rule for the column.

naming_cost(Text, Values, Cost) :-
    typing_cost(Text, Typing),
    string_length(Text, Length),
    (   Typing < 0.31 * Length
    ->  Cost = Typing
    ;   include(holds(Text), Values, Holding),
        sort(Holding, [_, _|_])
    ->  length(Holding, Count),
        length(Values, All),
        Cost is min(Typing, 2) + log(All / Count) / 2
    ;   Cost is Typing + 3
    ).

holds(Part, Text) :- contains(Text, Part).

%!  spoken(?Name, -Words) is det.
%
%   Words is the atom Name with spaces for its underscores, for a program's English.

spoken(Name, Words) :-
    (   atom(Name)
    ->  atomic_list_concat(Parts, '_', Name),
        atomic_list_concat(Parts, ' ', Atom),
        atom_string(Atom, Words)
    ;   Words = Name
    ).
