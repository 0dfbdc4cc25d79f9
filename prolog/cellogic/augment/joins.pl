:- module(cellogic_augment_joins,
          [ looked_up/2,                % ?Cells, :Goal
            summarized/4,               % +How, ?Cell, :Goal, -Summary
            key_text/3                  % +Steps, +Key, -Text
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/2]).
:- use_module(library(lists), [max_member/2, min_member/2, sum_list/2]).
:- autoload('../synthesis/replay', [replay/3]).

/** <module> What the rules of augment call

A left join keeps a row that finds no partner, and gives it blank cells, which
are `''` as everywhere in a knowledge base.
*/

:- meta_predicate looked_up(?, 0), summarized(+, ?, 0, -).

%!  looked_up(?Cells:list, :Goal) is det.
%
%   Cells are as the first solution of Goal has them, or all blank if it has none.

looked_up(Cells, Goal) :-
    (   call(Goal) -> true ; maplist(=(''), Cells) ).

%!  summarized(+How, ?Cell, :Goal, -Summary) is det.
%
%   Summary sums up Cell over the solutions of Goal. How is `count`,
%   count_of(Value), `sum`, `mean`, `min` or `max`. The last four pass over
%   blanks, and are blank where nothing else is left. Text is counted in lower
%   case, and without outer spaces.

summarized(How, Cell, Goal, Summary) :-
    findall(Cell, Goal, Cells),
    summary(How, Cells, Summary).

summary(count, Cells, Count) :- !,
    length(Cells, Count).
summary(count_of(Value), Cells, Count) :- !,
    include(is_value(Value), Cells, Equal),
    length(Equal, Count).
summary(How, Cells, Summary) :-
    exclude(==(''), Cells, Values),
    (   Values == [] -> Summary = '' ; combined(How, Values, Summary) ).

is_value(Value, Cell) :-
    (   atom(Cell)
    ->  split_string(Cell, "", " \t\n", [Bare]), string_lower(Bare, Lower), atom_string(Label, Lower), Label == Value
    ;   Cell == Value
    ).

combined(sum, Values, Sum) :- sum_list(Values, Sum).
combined(mean, Values, Mean) :- sum_list(Values, Sum), length(Values, Count), Mean is Sum/Count.
combined(min, Values, Least) :- min_member(Least, Values).
combined(max, Values, Most) :- max_member(Most, Values).

%!  key_text(+Steps:list, +Key, -Text:string) is semidet.
%
%   Text is Key after each of Steps: without(Characters), which also lowers the
%   case, `no_leading_zeros`, or reformat(Program) for a program of transform.
%   A blank key has no text, and so joins nothing.

key_text(Steps, Key, Text) :-
    Key \== '',
    format(string(Written), "~w", [Key]),
    foldl(respelled, Steps, Written, Respelled),
    Text = Respelled.

respelled(without(Characters), Text0, Text) :-
    string_lower(Text0, Lower),
    split_string(Lower, Characters, "", Parts),
    atomics_to_string(Parts, Text),
    Text \== "".
respelled(no_leading_zeros, Text0, Text) :-
    (   string_concat("0", Rest, Text0) -> respelled(no_leading_zeros, Rest, Text) ; Text = Text0 ).
respelled(reformat(Program), Text0, Text) :-
    replay(Program, [[Text0]], [Text]),
    Text \== ''.
