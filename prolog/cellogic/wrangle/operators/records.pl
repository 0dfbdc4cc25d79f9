:- module(cellogic_wrangle_records, [pivot/4, explode/4, wrap_rows/3]).
:- use_module('../grid').
:- use_module('../operators', [operator_family/0]).
:- operator_family.

operator(pivot(Key, Value), ["pivot", column(Key), "and", column(Value)]).
operator(explode([Column], Separator), ["explode", column(Column), "at", quoted(Separator)]).
operator(wrap_rows(Count), ["join every", Count, "rows"]).

propose(table([_, _], _), _, pivot(at(1), at(2)), 1.5).
propose(table(_, Rows), _, wrap_rows(Count), 3.5) :- length(Rows, Height), between(2, 4, Count), Height mod Count =:= 0.
propose(Table, rows(_), explode([Column], ","), 2) :-
    Table = table(Header, Rows),
    nth1(Index, Header, _),
    once(( member(Row, Rows), nth1(Index, Row, cell(Text, _, _, _)), sub_string(Text, _, _, _, ",") )),
    column_reference(Table, Index, Column).

pivot(_, _, table(_, Rows), table(Header, Records)) :-
    Rows = [[cell(Text, _, _, _), _]|Rest],
    once(nth1(Count, Rest, [cell(Text, _, _, _), _])),
    transposed(Rows, [Keys, Values]),
    chunks(Count, Keys, [Labels|_]),
    chunks(1, Labels, Header),
    chunks(Count, Values, Records).

wrap_rows(Count, table(_, Rows), table(Header, Records)) :-
    chunks(Count, Rows, Groups),
    maplist(append, Groups, Records),
    Records = [First|_],
    findall([], member(_, First), Header).

chunks(_, [], []) :- !.
chunks(Count, Items, [Chunk|Chunks]) :- length(Chunk, Count), append(Chunk, Rest, Items), chunks(Count, Rest, Chunks).

explode([Column], Separator, Table, table(Header, Long)) :-
    Table = table(Header, Rows),
    column_indexes([Column], Table, [Index]),
    findall(New,
            ( member(Row, Rows), nth1(Index, Row, Cell, Rest), cell_text(Cell, Text),
              split_string(Text, Separator, " ", Items), member(Item, Items),
              part_of_cell(Cell, Item, Part), nth1(Index, New, Part, Rest) ),
            Long).
