:- module(cellogic_remedies,
          [ priced_steps/5,             % +Clues, +Table, +Findings, -Steps, -Cost
            curable_weight/2            % +Findings, -Gain
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [flatten/2, member/2]).
:- use_module('../grid', [header_depth/2]).
:- use_module('../operators', [proposed_operator/4]).

/** <module> What a step costs when nobody has asked for it

Almost any table loses a few gaps or mixed columns by being folded, filled or cut
down. So without clues a step is cheap only where a finding calls for it.
*/

remedy_cost(1).
surcharge(2).                   % on an operator that no finding calls for

%!  priced_steps(+Clues, +Table, +Findings, -Steps, -Cost) is nondet.
%
%   Steps, an operator or a list of them, are worth trying on Table, of which tidiness.pl gave the Findings.

priced_steps(Clues, Table, Findings, Steps, Cost) :-
    (   Clues == none
    ->  unasked(Table, Findings, Steps, Cost), \+ too_early(Steps, Findings)
    ;   proposed_operator(Table, Clues, Steps, Cost)
    ).

unasked(Table, Findings, Steps, Cost) :-
    member(finding(_, _, Remedies), Findings),
    member(do(Steps), Remedies),
    (   header_depth(Table, 0) -> Steps = [transpose_table|_] ; true ),
    remedy_cost(Cost).
unasked(Table, Findings, Steps, Cost) :-
    proposed_operator(Table, none, Proposal, Own),
    flatten([Proposal], Steps),
    aggregate_all(sum(Extra), ( member(Operator, Steps), adjustment(Operator, Steps, Findings, Own, Extra) ), Sum),
    Cost is Own + Sum.

% A fold makes no row of empty cells, so it would be rid of subtitles by losing them.
too_early([First|_], Findings) :-
    functor(First, fold_columns, _),
    memberchk(finding(lone_cells, Weight, _), Findings),
    Weight > 1.

adjustment(Operator, Operators, Findings, Own, Extra) :-
    functor(Operator, Name, _),
    (   member(finding(_, _, Remedies), Findings), memberchk(any(Name), Remedies)
    ->  remedy_cost(Cost), ( Operators = [_] -> Extra is min(0, 0.8*(Cost - Own)) ; Extra = 0 )
    ;   ( housekeeping(Name) ; under_levels(Operators, Name) )
    ->  Extra = 0
    ;   surcharge(Extra)
    ).

%!  curable_weight(+Findings, -Gain) is det.
%
%   Gain is what would be won, net of their cost, if every remedy worked.

curable_weight(Findings, Gain) :-
    remedy_cost(Cost),
    aggregate_all(sum(max(0, Weight - Cost)), member(finding(_, Weight, [_|_]), Findings), Gain).

% These are proposed only on evidence of their own, and leave each record as it is.
housekeeping(Name) :- memberchk(Name, [set_header, drop_empty_rows, drop_empty_columns, drop_rows, stack_blocks]).

under_levels([Header|_], Name) :-
    ( Header = set_header(Levels) ; Header = set_header(_, Levels, _) ),
    Levels > 1,
    memberchk(Name, [fold_columns, fold_groups, spread_row_labels]).
