:- module(cellogic_operators,
          [ operator_family/0,
            apply_operator/3,           % +Operator, +Table, -Result
            operator_english/2,         % +Operator, -English
            proposed_operator/4         % +Table, +Clues, -Operator, -Cost
          ]).
:- use_module(library(apply), [foldl/4]).

/** <module> How a family of table operators talks to the search

A family is a module that begins with `:- operator_family.` An operator is an
exported semidet predicate `name(Parameter..., Table, Result)`, over the tables
of grid.pl. It fails where the table does not have the layout that it needs, and
its parameters name structure by content, so that it replays on a longer or
wider table. The module also defines:

    operator(?Operator, -English)

Operator is the name with its parameters, and the clause checks their types,
since they come from saved models too. English is a list of strings, numbers,
`quoted(Text)`, `column(Column)` and `columns(Columns)`.

    propose(+Table, +Clues, -Operator, -Cost)

gives the few instances that Table calls for. Cost is minus the logarithm of how
likely the step is where it is proposed: about 1 for a usual one, and 4 for a rare
one. Clues is what the user showed: `none`; `colors(Sets)`, with the source ids of
each color; `rows(Rows)`, some output rows as lists of text; or `exact(Rows)`, all of them.
Steps that pay off only together may be proposed as a list.
*/

:- dynamic family/1.

%!  operator_family is det.

operator_family :-
    prolog_load_context(module, Module),
    forall(member(Hook, [operator/2, propose/4]), ( multifile(Module:Hook), dynamic(Module:Hook) )),
    retractall(family(Module)),
    assertz(family(Module)).

%!  apply_operator(+Operator, +Table, -Result) is semidet.

apply_operator(Steps, Table, Result) :- is_list(Steps), !, foldl(apply_operator, Steps, Table, Result).
apply_operator(Operator, Table, Result) :-
    once(( family(Module), Module:operator(Operator, _) )),
    once(call(Module:Operator, Table, Result)).

%!  operator_english(+Operator, -English) is semidet.
%
%   Fails on a term that is no operator.

operator_english(Operator, English) :- once(( family(Module), Module:operator(Operator, English) )).

%!  proposed_operator(+Table, +Clues, -Operator, -Cost) is nondet.

proposed_operator(Table, Clues, Operator, Cost) :- family(Module), Module:propose(Table, Clues, Operator, Cost).
