:- module(cellogic_remedies,
          [ priced_steps/5,             % +Clues, +Table, +Findings, -Steps, -Cost
            curable_weight/2            % +Findings, -Gain
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [flatten/2, member/2]).
:- use_module('../grid', [filled_cells/2, header_depth/2]).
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
    ->  unasked(Table, Findings, Steps, Cost), \+ too_early(Steps, Table, Findings)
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
too_early([First|_], _, Findings) :-
    functor(First, fold_columns, _),
    memberchk(finding(lone_cells, Weight, _), Findings),
    Weight > 1.
% Turned on its side, a title would become the name of a column.
too_early([transpose_table|_], _, Findings) :- memberchk(finding(unnamed_columns, Weight, _), Findings), Weight > 2.
too_early([transpose_table|_], table(_, [First|_]), _) :- First = [cell(_, _, _, _), _, _|_], filled_cells(First, [_]).

adjustment(Operator, Operators, Findings, Own, Extra) :-
    functor(Operator, Name, _),
    (   refines(Operator, Plain), called_for(do([Plain]), Findings)
    ->  remedy_cost(Cost), Extra is Cost - 0.01 - Own
    ;   called_for(any(Name), Findings)
    ->  remedy_cost(Cost), ( Operators = [_] -> Extra is min(0, 0.8*(Cost - Own)) ; Extra = 0 )
    ;   doubtful_header(Operator, Findings)
    ->  surcharge(Extra)
    ;   ( housekeeping(Name) ; under_levels(Operators, Name) )
    ->  Extra = 0
    ;   surcharge(Extra)
    ).

% A family may know better how: a fold that checks its columns on replay, or lists that run in step.
refines(fold_columns(Columns, _), fold_columns(Columns)).
refines(explode([First, Second|More], Separator), explode([Column], Separator)) :- member(Column, [First, Second|More]).

called_for(Remedy, Findings) :- member(finding(_, _, Remedies), Findings), memberchk(Remedy, Remedies), !.

%!  curable_weight(+Findings, -Gain) is det.
%
%   Gain is what would be won, net of their cost, if every remedy worked.

curable_weight(Findings, Gain) :-
    remedy_cost(Cost),
    aggregate_all(sum(max(0, Weight - Cost)), member(finding(_, Weight, [_|_]), Findings), Gain).

% These are proposed only on evidence of their own, and leave each record as it is.
housekeeping(Name) :-
    memberchk(Name, [ set_header, drop_empty_rows, drop_empty_columns, drop_titles, drop_notes, drop_repeated_headers,
                      drop_totals, stack_blocks ]).

% Rows of words above rows of numbers are also what a table on its side looks like. A header has spans.
doubtful_header(set_header(bottom, _, _), _).
doubtful_header(set_header(Levels), Findings) :-
    Levels > 1,
    memberchk(finding(variables_in_rows, Weight, _), Findings), Weight > 3,
    \+ memberchk(finding(unnamed_columns, _, _), Findings),
    \+ memberchk(finding(repeated_names, _, _), Findings).

under_levels([Header|_], Name) :-
    ( Header = set_header(Levels) ; Header = set_header(_, Levels, _) ),
    Levels > 1,
    memberchk(Name, [fold_columns, fold_groups, spread_row_labels]).
