:- module(cellogic_wrangle_marks,
          [ marked_places/3,            % +Clues, +Rows, -Marks
            marked_columns/4,           % +Clues, +Table, -Values, -Ids
            typed_texts/2               % +Clues, -Texts
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [include/3, maplist/3]).
:- use_module(library(lists), [append/2, last/2, member/2, nth1/3, select/3, selectchk/3]).
:- use_module(library(ordsets), [ord_subtract/3, ord_union/2]).
:- use_module('../../../support/sets', [first/3]).
:- use_module('../../clues', [value_key/2]).
:- use_module('../../grid').
:- set_prolog_flag(optimise, true).

/** <module> Where the user's colors and typed values lie in a cross-tab */

%!  typed_texts(+Clues, -Texts) is semidet.

typed_texts(Clues, Texts) :-
    typed_rows(Clues, Examples),
    append(Examples, Every),
    sort(Every, Texts).

typed_rows(Clues, Examples) :-
    ( Clues = rows(Typed) -> true ; Clues = exact(Typed) ),
    first(40, Typed, Some),
    maplist(maplist(trimmed), Some, Examples).

trimmed(Text, Trimmed) :- split_string(Text, "", " \t\r\n", [Trimmed]).

%!  marked_places(+Clues, +Rows, -Marks) is det.
%
%   Marks has, for each color or each of the first typed rows, the places `Row-Column` of its cells.

marked_places(none, _, []).
marked_places(colors(Sets), Rows, Marks) :- maplist(colored_places(Rows), Sets, Marks).
marked_places(rows(Typed), Rows, Marks) :- first(2, Typed, Examples), maplist(typed_places(Rows), Examples, Marks).
marked_places(exact(Typed), Rows, Marks) :- marked_places(rows(Typed), Rows, Marks).

colored_places(Rows, Set, Places) :-
    findall(R-C, ( nth1(R, Rows, Row), nth1(C, Row, cell(_, Id, _, _)), memberchk(Id, Set) ), Places).

typed_places(Rows, Example, Places) :-
    maplist(trimmed, Example, Texts),
    findall(R-C, ( nth1(R, Rows, Row), nth1(C, Row, cell(Text, _, _, _)), memberchk(Text, Texts) ), Places).

%!  marked_columns(+Clues, +Table, -Values, -Ids) is semidet.
%
%   Clues put a label of each column at Values into a row, so these columns fold,
%   and they show cells of those at Ids beside it. Both are ordered sets.

marked_columns(colors(Sets), table(Header, Rows), Values, Ids) :-
    ord_union(Sets, Colored),
    findall(C, ( nth1(C, Header, Labels), once(( member(cell(_, Id, _, _), Labels), memberchk(Id, Colored) )) ), Under),
    Under \== [],
    colored_places(Rows, Colored, Places),
    findall(C, member(_-C, Places), Unsorted),
    sort(Unsorted, Shown),
    include(innermost_colored(Header, Colored), Under, Innermost),
    (   Innermost == [] -> include(among(Shown), Under, Values) ; include(among(Shown), Innermost, Values) ),
    Values \== [],
    ord_subtract(Shown, Values, Ids).
marked_columns(Clues, Table, Values, Ids) :-
    typed_rows(Clues, Every),
    first(3, Every, Examples),
    findall(Value-Own, ( member(Example, Examples), example_columns(Example, Table, Value, Own) ), Found),
    Found \== [],
    findall(C, member(C-_, Found), Folded),
    findall(C, ( member(_-Own, Found), member(C, Own) ), Others),
    sort(Folded, Values),
    sort(Others, Shown),
    ord_subtract(Shown, Values, Ids).

among(Items, Item) :- memberchk(Item, Items).

innermost_colored(Header, Colored, Column) :-
    nth1(Column, Header, Labels),
    filled_cells(Labels, Filled),
    last(Filled, cell(_, Id, _, _)),
    memberchk(Id, Colored).

% The value is under the most typed labels, in the row that has the most of the other typed values.
example_columns(Example, table(Header, Rows), Value, Ids) :-
    aggregate_all(max(Count, C-Rest),
                  ( nth1(C, Header, Labels), taken(Labels, 1, Example, Rest, Found), length(Found, Count), Count > 0 ),
                  max(_, Value-Others)),
    aggregate_all(max(Count, Found),
                  ( member(Row, Rows), nth1(Value, Row, Cell),
                    (   without(Cell, Others, Rest) -> Own = 1 ; within(Cell, Others, Rest), Own = 0 ),
                    taken(Row, 1, Rest, _, Found), length(Found, Beside), Count is Own + Beside ),
                  max(_, Ids)).

taken([], _, Texts, Texts, []).
taken([Cell|Cells], Index, Texts, Rest, Indexes) :-
    (   without(Cell, Texts, Fewer) -> Indexes = [Index|More] ; Fewer = Texts, Indexes = More ),
    Next is Index + 1,
    taken(Cells, Next, Fewer, Rest, More).

within(cell(Text, _, _, _), Texts, Rest) :- select(Part, Texts, Rest), Part \== "", sub_string(Text, 0, _, _, Part), !.

without(cell(Text, _, Kind, _), Texts, Rest) :-
    (   selectchk(Text, Texts, Rest) -> true
    ;   Kind == number, value_key(Text, Key), number(Key), number_string(Key, Plain), selectchk(Plain, Texts, Rest)
    ).
