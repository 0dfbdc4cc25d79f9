:- module(cellogic_wrangle_checking,
          [ checked_totals/4,           % +Program, +Table, -Right, -Wrong
            kept_totals/3,              % +Program, +Table, -Ids
            joined_sources/3            % +Program, +Table, -Ids
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/5]).
:- use_module(library(lists), [append/2, last/2, member/2, reverse/2]).
:- use_module(library(ordsets), [ord_disjoint/2, ord_memberchk/2, ord_subtract/3, ord_union/3]).
:- use_module(library(rbtrees), [ord_list_to_rbtree/2, rb_lookup/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(grid, [cell_origin/2, column_indexes/3, picked/3]).
:- use_module(operators, [apply_operator/3]).
:- use_module(operators/totals, [total_cells/3, total_checks/3]).
:- use_module(sums, [cell_amount/2]).
:- use_module(totals_first, [folds/1, record_steps/3]).

/** <module> Account for the cells of a sheet: totals that were dropped or kept, and text that was joined */

%!  checked_totals(+Program, +Table, -Right, -Wrong) is semidet.
%
%   Right has the ids of the totals that the tidy table adds up to, and Wrong has
%   `Id-Sum` for the others. A total with a part that was dropped too is in neither.

checked_totals(Program, Table, Right, Wrong) :-
    foldl(step_checks, Program, ByStep, Table, table(_, Rows)),
    append(ByStep, Every),
    sorted(Id, ( member(Row, Rows), member(Cell, Row), cell_origin(Cell, Id) ), Kept),
    sorted(Id, member(check(Id, _, _, _), Every), Totals),
    sorted(Id, ( member(check(_, Ids, _, _), Every), member(Id, Ids) ), Parts),
    ord_union(Kept, Totals, Known),
    ord_subtract(Parts, Known, Absent),
    findall(Id-lost, member(Id, Absent), Pairs),
    ord_list_to_rbtree(Pairs, Lost),
    exclude(has_part_in(Lost), Every, Checks),
    sorted(Id, member(check(Id, _, _, true), Checks), Right),
    sorted(Id-Sum, ( member(check(Id, _, Exact, false), Checks), Sum is float(Exact) ), Wrong).

%!  kept_totals(+Program, +Table, -Ids) is semidet.
%
%   Ids has a cell of each total that stays among its parts in the tidy table.

kept_totals(Program, Table, Ids) :-
    record_steps(Program, Before, After),
    apply_operator(Before, Table, Records),
    apply_operator(After, Records, Tidy),
    findall(Own,
            ( (   member(Place, [below, above]), Searched = Records
              ;   folds(After), member(Place-Searched, [right-Records, below-Tidy])
              ),
              limit(50, total_cells(Place, Searched, Cells)),
              findall(Id, ( member(Cell, Cells), cell_amount(Cell, _), cell_origin(Cell, Id) ), Own) ),
            Lines),
    (   Lines == []
    ->  Ids = []
    ;   Tidy = table(_, Rows),
        sorted(Id, ( member(Row, Rows), member(Cell, Row), cell_origin(Cell, Id) ), Kept),
        foldl(first_kept(Kept), Lines, []-[], _-Unsorted),
        sort(Unsorted, Ids)
    ).

% A total that was found both before a fold and after it counts once.
first_kept(Kept, Line, Seen0-Ids0, Seen-Ids) :-
    sort(Line, Own),
    (   ord_disjoint(Own, Seen0), reverse(Own, Backward), member(Id, Backward), ord_memberchk(Id, Kept)
    ->  ord_union(Own, Seen0, Seen), Ids = [Id|Ids0]
    ;   Seen = Seen0, Ids = Ids0
    ).

%!  joined_sources(+Program, +Table, -Ids) is semidet.
%
%   A joined or derived cell knows only its first source. Ids are all the sources of those that reach the tidy table.

joined_sources(Program, Table, Ids) :-
    foldl(step_sources, Program, ByStep, Table, table(_, Rows)),
    sorted(Id-kept, ( member(Row, Rows), member(Cell, Row), cell_origin(Cell, Id) ), Pairs),
    ord_list_to_rbtree(Pairs, Kept),
    sorted(Id,
           ( member(Lines, ByStep), member(First-Cells, Lines), ( First == header -> true ; rb_lookup(First, _, Kept) ),
             member(Cell, Cells), cell_origin(Cell, Id) ),
           Ids).

step_sources(Operator, Lines, Table, Result) :-
    apply_operator(Operator, Table, Result),
    (   ( Operator = join_columns(Columns, _) ; Operator = derive_column(Columns, _) )
    ->  column_indexes(Columns, Table, Indexes),
        Result = table(Header, Rows),
        picked(Indexes, Header, Names),
        append(Names, Labels),
        findall(First-Cells, ( member(Row, Rows), last(Row, New), cell_origin(New, First), picked(Indexes, Row, Cells) ), Own),
        Lines = [header-Labels|Own]
    ;   Lines = []
    ).

step_checks(Operator, Checks, Table, Result) :-
    (   Operator = stack_blocks(Titles, Levels, Labels, Each), record_steps(Each, Drops, _),
        foldl(step_checks, [stack_blocks(Titles, Levels, Labels)|Drops], ByStep, Table, _)
    ->  append(ByStep, Checks)
    ;   total_checks(Operator, Table, Checks)
    ),
    apply_operator(Operator, Table, Result).

sorted(Template, Goal, Set) :- findall(Template, Goal, List), sort(List, Set).

has_part_in(Lost, check(_, Parts, _, _)) :- member(Id, Parts), rb_lookup(Id, _, Lost), !.
