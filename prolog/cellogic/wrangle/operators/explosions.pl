:- module(cellogic_wrangle_explosions,
          [ explode/4                   % +Columns, +Separator, +Table, -Result
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, include/3, maplist/2, maplist/3]).
:- use_module(library(lists), [append/2, append/3, member/2, nth1/3, nth1/4, reverse/2, same_length/2]).
:- use_module(library(ordsets), [ord_subtract/3]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../../support/sets', [first/3]).
:- use_module('../grid').
:- use_module('../lines').
:- use_module('../operators', [operator_family/0]).
:- set_prolog_flag(optimise, true).
:- operator_family.

/** <module> Give each item of a list in a cell its own row */

operator(explode(Columns, Separator), ["make a row of each item in", columns(Columns), Where, quoted(Text)]) :-
    columns_term(Columns),
    nonvar(Separator),
    (   Separator = every(Text) -> Where = "cut at every" ; Text = Separator, Where = "parted by" ),
    string(Text),
    Text \== "".

%!  explode(+Columns, +Separator, +Table, -Result) is semidet.
%
%   A list loses its brackets and its items their quotes. Separator does not count
%   inside quotes or parentheses, unless it is `every(Text)`. Several Columns go in
%   step, where a single item serves every row; lists of other unequal lengths fail.

explode(Columns, Separator, Table, table(Header, Long)) :-
    Table = table(Header, Rows),
    column_indexes(Columns, Table, Indexes),
    foldl(exploded(Indexes, Separator), Rows, Long, []).

exploded(Indexes, Separator, Row, Long, Tail) :-
    picked(Indexes, Row, Cells),
    maplist(cell_items(Separator), Cells, Lists),
    foldl(longest, Lists, 1, Count),
    maplist(stretched(Count), Lists, Even),
    transposed(Even, Tuples),
    foldl(item_row(Indexes, Row), Tuples, Long, Tail).

longest(Items, Most0, Most) :- length(Items, Length), Most is max(Most0, Length).

stretched(Count, Items, Even) :- length(Even, Count), ( Items = [Item] -> maplist(=(Item), Even) ; Even = Items ).

item_row(Indexes, Row, Items, [New|Tail], Tail) :- foldl(replaced, Indexes, Items, Row, New).

replaced(Index, Item, Row, New) :- nth1(Index, Row, _, Others), nth1(Index, New, Item, Others).

cell_items(Separator, Cell, Items) :-
    (   Cell = cell(Text, _, _, _), text_items(Separator, Text, Texts), Texts \== []
    ->  maplist(part_of_cell(Cell), Texts, Items)
    ;   Items = [blank]
    ).

text_items(every(Separator), Text, Items) :- !, pieces(Separator, Text, Pieces), trimmed(Pieces, Items).
text_items(Separator, Text, Items) :-
    (   split_string(Text, "[{(\"'", "", [_])
    ->  pieces(Separator, Text, Pieces), trimmed(Pieces, Items)
    ;   unbracketed(Text, Inside),
        pieces(Separator, Inside, Pieces),
        rejoined(Pieces, Separator, Whole),
        trimmed(Whole, Quoted),
        maplist(unquoted, Quoted, Items)
    ).

pieces(Separator, Text, Pieces) :-
    (   string_length(Separator, 1) -> split_string(Text, Separator, "", Pieces) ; atomic_list_concat(Pieces, Separator, Text) ).

trimmed([], []).
trimmed([Piece|Pieces], Items) :-
    split_string(Piece, "", " \t\r\n\u00A0", [Item]),
    ( Item == "" -> Items = More ; Items = [Item|More] ),
    trimmed(Pieces, More).

unbracketed(Text, Inside) :-
    (   member(Open-Close, ["["-"]", "{"-"}", "("-")"]), between_marks(Open, Close, Text, Inside), \+ sub_string(Inside, _, _, _, Close)
    ->  true
    ;   Inside = Text
    ).

unquoted(Text, Inside) :- ( member(Quote, ["'", "\""]), between_marks(Quote, Quote, Text, Inside) -> true ; Inside = Text ).

between_marks(Open, Close, Text, Inside) :- string_concat(Open, Rest, Text), string_concat(Inside, Close, Rest).

% A piece that opens a quote or a parenthesis runs on to the piece that closes it, if one is near.
rejoined([], _, []).
rejoined([Piece|Pieces], Separator, [Item|Items]) :-
    (   awaited(Piece, Close),
        limit(20, append(Inner, [Last|Rest], Pieces)),
        sub_string(Last, _, _, _, Close)
    ->  append([Piece|Inner], [Last], Parts), atomic_list_concat(Parts, Separator, Item)
    ;   Item = Piece, Rest = Pieces
    ),
    rejoined(Rest, Separator, Items).

awaited(Piece, Close) :-
    split_string(Piece, "", " ", [Text]),
    (   member(Close, ["\"", "'"]), string_concat(Close, Rest, Text), \+ sub_string(Rest, _, _, _, Close)
    ;   member(Open-Close, ["("-")", "["-"]"]), split_string(Text, Open, "", Opens), split_string(Text, Close, "", Closes),
        length(Opens, Opened), length(Closes, Closed), Opened > Closed
    ).

propose(Table, Clues, explode(Columns, Separator), Cost) :-
    Table = table(_, Rows),
    transposed(Rows, Cells),
    maplist(distinct_texts, Cells, Texts),
    findall(Own-(Index-Mark), list_column(Clues, Texts, Index, Mark, Own), Found),
    sort(Found, Cheapest),
    limit(3, distinct(Index-Mark, member(Own-(Index-Mark), Cheapest))),
    nth1(Index, Cells, Column),
    (   in_step(Cells, Column, Mark, Indexes), Indexes = [_, _|_], Separator = Mark, Rarity = -0.2
    ;   Indexes = [Index], Separator = Mark, Rarity = 0
    ;   typed_rows(Clues, _), nth1(Index, Texts, Lists),
        once(( member(List, Lists), text_items(Mark, List, Items), \+ text_items(every(Mark), List, Items) )),
        Indexes = [Index], Separator = every(Mark), Rarity = 1
    ),
    maplist(column_reference(Table), Indexes, Columns),
    early_cost(Table, Extra),
    (   Column = [_|Under], distinct_texts(Under, Body), fields(Clues, Mark, Body) -> Split = 8 ; Split = 0 ),
    Cost is Own + Rarity + Extra + Split.

% Cells of as many items each, of which the typed rows take always the same one, are fields to split and no lists.
fields(rows(Typed), Separator, Texts) :-
    maplist(text_items(Separator), Texts, [First|Lists]),
    Lists \== [],
    maplist(same_length(First), Lists),
    append(Typed, Raw),
    trimmed(Raw, Values),
    setof(Place, Items^Item^( member(Items, [First|Lists]), nth1(Place, Items, Item), memberchk(Item, Values) ), [_]).

distinct_texts(Cells, Texts) :- cell_texts(Cells, All), sort(All, Texts).

cell_texts([], []).
cell_texts([Cell|Cells], Texts) :- ( Cell = cell(Text, _, _, _) -> Texts = [Text|More] ; Texts = More ), cell_texts(Cells, More).

% A typed value that is no cell, but stands in one next to a separator.
list_column(Clues, Columns, Index, Separator, Cost) :-
    typed_rows(Clues, Typed),
    first(4, Typed, Some),
    append(Some, Raw),
    trimmed(Raw, Values),
    sort(Values, Wanted),
    foldl(not_among, Columns, Wanted, Absent),
    limit(6, member(Value, Absent)),
    nth1(Index, Columns, Texts),
    limit(2, ( member(Text, Texts), sub_string(Text, Before, _, After, Value), separator_beside(Text, Before, After, Separator),
               ( text_items(Separator, Text, Items) ; text_items(every(Separator), Text, Items) ),
               memberchk(Value, Items) )),
    (   usual(Separator, _) -> Cost = 0.8 ; Cost = 3 ).
list_column(Clues, Columns, Index, Separator, Cost) :-
    nth1(Index, Columns, Texts),
    atomics_to_string(Texts, Joined),
    usual(Separator, Rarity),
    once(sub_string(Joined, _, _, _, Separator)),
    include(listed(Separator), Texts, Lists),
    Lists \== [],
    (   typed_rows(Clues, Typed), member(List, Lists), text_items(Separator, List, Items),
        member(Values, Typed), trimmed(Values, Wanted), member(Item, Items), memberchk(Item, Wanted)
    ->  Cost = 1.2
    ;   list_cost(Separator, Texts, Lists, Own), Cost is Own + Rarity
    ).

not_among(Texts, Values, Absent) :- ord_subtract(Values, Texts, Absent).

usual(";", 0).
usual("|", 0).
usual(",", 0.2).
usual("\n", 0.5).
usual("/", 0.8).

separator_beside(Text, Before, After, Separator) :-
    (   sub_string(Text, _, After, 0, Side), string_chars(Side, Outward), Start = 0
    ;   sub_string(Text, 0, Before, _, Side), string_chars(Side, Chars), reverse(Chars, Outward), End = 0
    ),
    (   member(Separator, [" and ", " or ", "<br>"]), sub_string(Side, Start, _, End, Separator) -> true
    ;   marks(Outward, Marks),
        Marks \== [],
        string_chars(Run, Marks),
        split_string(Run, "", " '\"\r", [Core]),
        (   Core == "" -> Separator = " "
        ;   \+ usual(Core, _), atomics_to_string([" ", Core, " "], Run) -> Separator = Run
        ;   Separator = Core
        )
    ).

marks(Chars, Marks) :- ( Chars = [Char|Rest], \+ char_type(Char, alnum) -> Marks = [Char|More], marks(Rest, More) ; Marks = [] ).

% Amounts, dates, addresses on the web and N/A hold such marks too.
listed(Separator, Text) :-
    once(sub_string(Text, _, _, _, Separator)),
    \+ sub_string(Text, _, _, _, "//"),
    \+ placeholder(cell(Text, none, _, plain)),
    \+ ( Separator == "/", split_string(Text, "", "0123456789/:. APM", [""]) ),
    \+ ( Separator == ",", split_string(Text, ",", "", [_|Groups]), maplist(thousands, Groups) ).

thousands(Group) :- split_string(Group, ". )%", "", [Whole|_]), string_length(Whole, 3), split_string(Whole, "", "0123456789", [""]).

% Lists differ in length and have short items that come again, unlike "Smith, Ann" or a sentence.
list_cost(Separator, Texts, Lists, Cost) :-
    length(Texts, Count),
    length(Lists, Listed),
    Listed >= 2,
    12*Listed >= Count,
    maplist(text_items(Separator), Texts, Parted),
    maplist(length, Parted, Lengths),
    sort(Lengths, Distinct),
    append(Parted, Items),
    length(Items, Total),
    sort(Items, Vocabulary),
    length(Vocabulary, Different),
    atomics_to_string(Items, Joined),
    string_length(Joined, Letters),
    Letters =< 32*Total,
    (   Distinct = [_, _, _|_] -> Shape = 0 ; Distinct = [_, _] -> Shape = 1 ; Shape = 3 ),
    (   10*Different =< 9*Total -> Novelty = 0 ; Novelty = 1 ),
    Cost is 1 + Shape + Novelty.

in_step(Columns, Column, Separator, Indexes) :-
    maplist(item_count(Separator), Column, Counts),
    findall(Index, ( nth1(Index, Columns, Cells), maplist(item_count(Separator), Cells, Counts) ), Indexes).

item_count(Separator, Cell, Count) :- cell_text(Cell, Text), pieces(Separator, Text, Pieces), length(Pieces, Count).
