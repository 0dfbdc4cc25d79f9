:- module(cellogic_wrangle_records,
          [ wrap_rows/3,                % +Count, +Table, -Result
            wrap_records/3,             % +Start, +Table, -Result
            gather_values/4             % +Keys, +Values, +Table, -Result
          ]).
:- reexport(pivots).
:- reexport(explosions).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/5, maplist/2, maplist/3]).
:- use_module(library(lists), [append/2, append/3, last/2, member/2, nth1/3, numlist/3, subtract/3]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../../support/sets', [first/3]).
:- use_module('../grid').
:- use_module('../lines').
:- use_module('../operators', [operator_family/0]).
:- set_prolog_flag(optimise, true).
:- operator_family.

/** <module> Put a record that takes several rows on one */

operator(wrap_rows(Count), ["put every", Count, "rows on one"]) :- integer(Count), Count > 1.
operator(wrap_records(Start), ["put each record on one row;"|English]) :- nonvar(Start), start_english(Start, English).
operator(gather_values(Keys, Values), ["put", columns(Values), "side by side for each value of", columns(Keys)]) :-
    columns_term(Keys), columns_term(Values).

start_english(all, ["the table is one record"]).
start_english(gap, ["an empty row ends it"]).
start_english(filled(Column), ["it starts at a cell in", column(Column)]) :- column_term(Column).
start_english(begins(Column, Text), ["it starts where", column(Column), "begins with", quoted(Text)]) :-
    column_term(Column), string(Text).

%!  wrap_rows(+Count, +Table, -Result) is semidet.
%
%   Fails unless the rows divide evenly, and where a record has slipped: a place
%   that held numbers in the first records then holds mostly words, or the reverse.

wrap_rows(Count, table(Header0, Rows), table(Header, Records)) :-
    length(Rows, Height),
    Height > 0,
    Height mod Count =:= 0,
    chunks(Count, Rows, Groups),
    maplist(append, Groups, Records),
    \+ slipped(Records),
    wrapped_header(Header0, Count, Header).

slipped(Records) :-
    Records = [First, _, _|_],
    last(Records, Last),
    foldl(clash, First, Last, 0, Clashes),
    length(First, Width),
    Clashes >= max(2, Width/3).

clash(One, Other, Count0, Count) :-
    cell_kind(One, Kind), cell_kind(Other, Own),
    (   Kind \== Own, memberchk(text, [Kind, Own]), \+ placeholder(One), \+ placeholder(Other)
    ->  Count is Count0 + 1
    ;   Count = Count0
    ).

% A header that wraps like the records names their cells. Any other is numbered.
wrapped_header(Header0, Count, Header) :-
    (   maplist(has_length(Count), Header0)
    ->  transposed(Header0, Levels), append(Levels, Labels), chunks(1, Labels, Header)
    ;   numlist(1, Count, Numbers), maplist(numbered_header(Header0), Numbers, Parts), append(Parts, Header)
    ).

has_length(Length, Items) :- length(Items, Length).

numbered_header(Header, Number, Numbered) :- maplist(numbered(Number), Header, Numbered).

numbered(_, [], []) :- !.
numbered(Number, Labels, [Label]) :-
    column_name(Labels, Name),
    format(string(Text), "~w ~d", [Name, Number]),
    last(Labels, Own),
    part_of_cell(Own, Text, Label).

%!  wrap_records(+Start, +Table, -Result) is semidet.
%
%   Records may differ in length. Start is `all`, `gap`, `filled(Column)` or
%   `begins(Column, Text)`. Fails unless the first row starts a record.

wrap_records(Start, Table, table(Header, Records)) :-
    Table = table(Header0, Rows),
    record_groups(Start, Table, Rows, Loose),
    maplist(exclude(empty_row), Loose, Tight),
    exclude(==([]), Tight, Groups),
    maplist(append, Groups, Ragged),
    squared(Ragged, Width, Records),
    length(Header0, Each),
    Count is Width // Each,
    wrapped_header(Header0, Count, Header).

record_groups(all, _, Rows, [Rows]).
record_groups(gap, _, Rows, Groups) :- split_rows(empty_row, Rows, Groups).
record_groups(filled(Column), Table, Rows, Groups) :- record_groups(begins(Column, ""), Table, Rows, Groups).
record_groups(begins(Column, Text), Table, All, Groups) :-
    column_indexes([Column], Table, [Index]),
    exclude(empty_row, All, Rows),
    Rows = [First|_],
    begins(Index, Text, First),
    split_rows(begins(Index, Text), Rows, Groups).

begins(Index, Start, Row) :- nth1(Index, Row, cell(Text, _, _, _)), string_concat(Start, _, Text).

% One record far longer than the others is a sign of a lost boundary, and would make the table huge.
squared(Ragged, Width, Rows) :-
    foldl(measured, Ragged, 0-0, Width-Cells),
    length(Ragged, Height),
    Width > 0,
    Width*Height =< 20*Cells,
    maplist(padded(Width), Ragged, Rows).

measured(Row, Width0-Cells0, Width-Cells) :- length(Row, Length), Width is max(Width0, Length), Cells is Cells0 + Length.

%!  gather_values(+Keys, +Values, +Table, -Result) is semidet.
%
%   Result has a row for each value of Keys, followed by the Values of its rows. Other columns are dropped.

gather_values(Keys, Values, Table, table(Header, Records)) :-
    Table = table(Header0, All),
    column_indexes(Keys, Table, KeyIndexes),
    column_indexes(Values, Table, ValueIndexes),
    ValueIndexes \== [],
    exclude(empty_row, All, Rows),
    grouped_by(KeyIndexes, Rows, Groups),
    maplist(gathered(KeyIndexes, ValueIndexes), Groups, Ragged),
    squared(Ragged, Width, Records),
    picked(KeyIndexes, Header0, KeyHeader),
    picked(ValueIndexes, Header0, ValueHeader),
    length(KeyIndexes, Fixed),
    length(ValueIndexes, Each),
    Count is (Width - Fixed) // Each,
    wrapped_header(ValueHeader, Count, Repeated),
    append(KeyHeader, Repeated, Header).

gathered(KeyIndexes, ValueIndexes, Rows, Record) :-
    Rows = [First|_],
    picked(KeyIndexes, First, Key),
    maplist(picked(ValueIndexes), Rows, Values),
    append([Key|Values], Record).

propose(Table, Clues, Operator, Cost) :-
    Table = table(_, Rows),
    Rows = [_, _|_],
    record_size(Clues, Table, Size),
    wrapping(Size, Clues, Table, Operator, Cost).

% Size is how many rows the clues say that a record takes, or `unknown`.
record_size(none, _, unknown).
record_size(colors(Sets), Table, Size) :-
    colored_places(colors(Sets), Table, Colors),
    Colors = [_|_],
    maplist(span, Colors, Spans),
    sort(0, @>=, Spans, [Size|_]),
    Size > 1.
record_size(rows([Typed|_]), Table, Size) :-
    length(Typed, Wanted),
    table_width(Table, Width),
    (   Wanted > Width -> Size is (Wanted + Width - 1) // Width ; Size = unknown ).
record_size(exact(Typed), table(_, Rows), Size) :-
    length(Typed, Wanted),
    length(Rows, Height),
    Height > Wanted,
    Size is Height // max(1, Wanted).

% A record has a colored cell in most of its rows, unlike a row below a far label.
span(Places, Span) :-
    Places = [Top-_|_],
    last(Places, Bottom-_),
    Span is Bottom - Top + 1,
    findall(Row, member(Row-_, Places), All),
    sort(All, Distinct),
    length(Distinct, Count),
    2*Count > Span.

wrapping(Size, _, table(_, Rows), wrap_rows(Count), Cost) :-
    length(Rows, Height),
    (   period(Rows, Height, Period), ( Size == unknown -> true ; Period >= Size )
    ->  (   Count = Period, ( Size == unknown -> Cost = 2.5 ; Cost = 1.8 )
        ;   integer(Size), Size < Period, Count = Size, Cost = 3
        )
    ;   integer(Size), Most is Size + 2, limit(2, ( between(Size, Most, Count), Height mod Count =:= 0 )),
        Cost is 2.2 + 0.5*(Count - Size)
    ),
    Count > 1.
wrapping(Size, _, table(Header, Rows), wrap_records(gap), Cost) :-
    ( Size == unknown -> Header = [_], Cost = 2 ; Cost = 1.7 ),
    once(( append(_, [Row, Gap|Later], Rows), empty_row(Gap), \+ empty_row(Row), \+ maplist(empty_row, Later) )).
wrapping(Size, _, Table, wrap_records(filled(Column)), 2.8) :-
    integer(Size),
    Table = table(_, [First, Second|_]),
    once(( nth1(Index, First, cell(_, _, _, _)), nth1(Index, Second, blank) )),
    column_reference(Table, Index, Column).
wrapping(Size, _, Table, wrap_records(begins(Column, Start)), 2.6) :-
    integer(Size),
    Table = table(_, [[cell(Text, _, _, _)|_], Second|Rows]),
    split_string(Text, " :0123456789", "", [Start|_]),
    Start \== "",
    \+ begins(1, Start, Second),
    once(( member(Row, Rows), begins(1, Start, Row) )),
    column_reference(Table, 1, Column).
wrapping(_, exact([_]), _, wrap_records(all), 2.1).
wrapping(Size, Clues, Table, gather_values(Keys, Values), Cost) :-
    integer(Size),
    Table = table(_, Rows),
    Rows = [First, Second|_],
    table_width(Table, Width),
    numlist(1, Width, Every),
    findall(Index, ( nth1(Index, First, cell(Text, _, _, _)), nth1(Index, Second, cell(Text, _, _, _)) ), Same),
    distinct(KeyIndexes, ( Same \== [], KeyIndexes = Same ; KeyIndexes = [1] )),
    grouped_by(KeyIndexes, Rows, Groups),
    memberchk([_, _|_], Groups),
    subtract(Every, KeyIndexes, Others),
    maplist(column_reference(Table), KeyIndexes, Keys),
    (   Values = all_but(Keys), Cost = 2.6
    ;   typed_rows(Clues, Typed),
        append(Typed, Texts),
        exclude(untyped(Texts, [First, Second]), Others, Wanted),
        Wanted \== Others, Wanted \== [],
        maplist(column_reference(Table), Wanted, Values),
        Cost = 2.5
    ).

untyped(Texts, Rows, Index) :- \+ ( member(Row, Rows), nth1(Index, Row, cell(Text, _, _, _)), memberchk(Text, Texts) ).

% The kinds of the cells repeat every Period rows, and not in each row.
period(Rows, Height, Period) :-
    first(36, Rows, Top),
    Top = [First|_],
    first(12, First, Left),
    length(Left, Width),
    maplist(row_kinds(Width), Top, Kinds),
    Most is min(12, Height // 2),
    once(( between(1, Most, Period), length(Skipped, Period), append(Skipped, Shifted, Kinds), append(Shifted, _, Kinds) )),
    Period > 1,
    Height mod Period =:= 0.

row_kinds(Width, Row, Kinds) :- first(Width, Row, Cells), maplist(cell_kind, Cells, Kinds).
