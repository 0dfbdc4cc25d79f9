:- module(cellogic_wrangle_totals,
          [ drop_totals/4,              % +Place, +Marks, +Table, -Result
            totals_step/3,              % +Place, +Table, -Operator
            total_cells/3,              % +Place, +Table, -Cells
            total_checks/3              % +Operator, +Table, -Checks
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [append/2, append/3, last/2, member/2, nth1/3, reverse/2, sum_list/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../../support/sets', [first/3]).
:- use_module('../grid').
:- use_module('../lines').
:- use_module('../operators', [operator_family/0]).
:- use_module('../sums').
:- set_prolog_flag(optimise, true).
:- operator_family.

/** <module> Drop the rows and columns that are sums of others

Totals are found by their arithmetic. The program then notes what sets them apart
from the data, such as a word or an empty column, so that a total that is off in a
later file is still dropped, and total_checks/3 reports it.

```
Place = below | above | headings | right | left     % headings stand above, and keep their labels
Mark  = label(Text) | word(Text) | blank(Column) | bold | sum
```
*/

evidence_columns(6).
enough_bits(9).                 % for a mark of totals
strong_bits(14).                % to call a row a total where totals have nothing in common
sure_bits(20).                  % to call a row a total that has none of the marks

operator(drop_totals(Place, Marks), English) :-
    atom(Place),
    place_english(Place, Totals),
    is_list(Marks),
    foldl(mark_english, Marks, Signs, []),
    (   Signs = [_|Listed] -> append([Totals, "and those like them:"], Listed, English) ; English = [Totals] ).

place_english(below, "drop the rows that sum the rows above them").
place_english(above, "drop the rows that sum the rows below them").
place_english(headings, "keep only the label of the rows that sum the rows below them").
place_english(right, "drop the columns that sum the columns to their left").
place_english(left, "drop the columns that sum the columns to their right").

mark_english(Mark, English, Tail) :-
    nonvar(Mark),
    mark_words(Mark, Words),
    ( Words == [] -> English = Tail ; append(["or"|Words], Tail, English) ).

mark_words(label(Text), ["labelled", quoted(Text)]) :- string(Text).
mark_words(word(Text), ["with the word", quoted(Text)]) :- string(Text).
mark_words(blank(Column), ["with nothing in", column(Column)]) :- column_term(Column).
mark_words(bold, ["in bold"]).
mark_words(sum, []).

%!  drop_totals(+Place, +Marks, +Table, -Result) is semidet.
%
%   Drops each line that has one of Marks or surely is a sum. Fails where marked
%   lines are many and hardly any adds up, since the marks then mean something else.

drop_totals(Place, Marks, Table, Result) :-
    found(Place, Marks, Table, Lines, Totals),
    without(Totals, 1, Place, Lines, Kept),
    lines_table(Place, Table, Kept, Result).

found(Place, Marks, Table, Lines, Totals) :-
    table_lines(Place, Table, Lines),
    evidence_columns(Most),
    book(Table, Lines, Most, Book),
    marked_totals(Book, Marks, Totals),
    include(off, Totals, Off),
    length(Off, Wrong),
    length(Totals, Count),
    ( Wrong =< 3 -> true ; 4*Wrong =< 3*Count ).

off(total(_, _, off, _)).

% The lines run so that a total comes after its parts. A column's line begins with its labels.
table_lines(below, table(_, Rows), Rows).
table_lines(above, table(_, Rows), Lines) :- reverse(Rows, Lines).
table_lines(headings, Table, Lines) :- table_lines(above, Table, Lines).
table_lines(right, table(Header, Rows), Lines) :- maplist(name_cell, Header, Names), transposed([Names|Rows], Lines).
table_lines(left, Table, Lines) :- table_lines(right, Table, Forward), reverse(Forward, Lines).

name_cell(Labels, cell(Name, labels(Labels), text, plain)) :- column_name(Labels, Text), string_concat(":", Text, Name).

lines_table(below, table(Header, _), Rows, table(Header, Rows)).
lines_table(above, table(Header, _), Lines, table(Header, Rows)) :- reverse(Lines, Rows).
lines_table(headings, Table, Lines, Result) :- lines_table(above, Table, Lines, Result).
lines_table(right, _, Lines, table(Header, Rows)) :- transposed(Lines, [Names|Rows]), maplist(name_labels, Names, Header).
lines_table(left, Table, Lines, Result) :- reverse(Lines, Forward), lines_table(right, Table, Forward, Result).

name_labels(cell(_, labels(Labels), _, _), Labels).

without([], _, _, Lines, Lines).
without([Total|Totals], Here, Place, [Line|Lines], Kept) :-
    Next is Here + 1,
    (   arg(1, Total, Here)
    ->  ( Place == headings -> maplist(label_only, Line, Heading), Kept = [Heading|More] ; Kept = More ),
        without(Totals, Next, Place, Lines, More)
    ;   Kept = [Line|More], without([Total|Totals], Next, Place, Lines, More)
    ).

label_only(Cell, Label) :- ( ( cell_amount(Cell, _) ; placeholder(Cell) ) -> Label = blank ; Label = Cell ).

% Labels are the first columns that are not evidence; a column's label is its name.
book(Table, Lines, Most, book(Table, Labels, Ledger)) :-
    amount_columns(Lines, Most, Columns),
    ledger(Lines, Columns, Ledger),
    (   Lines = [[cell(_, labels(_), _, _)|_]|_] -> Labels = [1]
    ;   Lines = [First|_]
    ->  ( length(Columns, Most) -> amount_columns(Lines, 24, Amounts) ; Amounts = Columns ),
        findall(Index, limit(6, ( nth1(Index, First, _), ( Index =:= 1 -> true ; \+ memberchk(Index-_, Amounts) ) )), Labels)
    ;   Labels = []
    ).

marked_totals(Book, Marks, Totals) :-
    ( memberchk(sum, Marks) -> strong_bits(Enough) ; sure_bits(Enough) ),
    scanned(Book, Marks, Enough, Totals).

scanned(book(Table, Labels, Ledger), Marks, Enough, Totals) :-
    maplist(resolved(Table), Marks, Tests),
    ledger_totals(Ledger, marked(Tests, Labels), Enough, Totals).

resolved(Table, Mark, Test) :-
    ( Mark = blank(Column) -> column_indexes([Column], Table, [Index]), Test = blank(Index) ; Test = Mark ).

marked(Tests, Labels, Row) :- member(Test, Tests), has_mark(Test, Labels, Row), !.

has_mark(label(Text), Labels, Row) :- label(Labels, Row, Text).
has_mark(word(Word), Labels, Row) :- label(Labels, Row, Text), sub_string(Text, _, _, _, Word), label_word(Text, Word).
has_mark(blank(Index), _, Row) :- nth1(Index, Row, blank).
has_mark(bold, _, Row) :- memberchk(cell(_, _, _, style(true, _)), Row).

label(Labels, Row, Label) :-
    member(Index, Labels),
    nth1(Index, Row, cell(Text, _, _, _)),
    string_lower(Text, Lower),
    split_string(Lower, "", ": ", [Label]).

label_word(Text, Word) :-
    split_string(Text, " :,()_\n", "", Words), member(Word, Words), string_length(Word, Length), Length > 2.

%!  total_checks(+Operator, +Table, -Checks) is det.
%
%   Checks has `check(TotalId, PartIds, Expected, Holds)` for each total cell that
%   Operator drops from Table, and is empty for other operators. Expected is the sum
%   of the parts, and Holds is `true` if the cell shows it, else `false`. A column
%   whose totals never add up and never pass their largest part holds averages or
%   codes, and is not checked.

total_checks(Operator, Table, Checks) :-
    (   Operator = drop_totals(Place, Marks), found(Place, Marks, Table, _, Totals)
    ->  maplist(cell_checks, Totals, ByTotal),
        transposed(ByTotal, ByColumn),
        include(summed, ByColumn, Summed),
        findall(Check, ( member(Column, Summed), member(_-Check, Column) ), Unsorted),
        msort(Unsorted, Checks)
    ;   Checks = []
    ).

cell_checks(Total, Checks) :-
    arg(2, Total, Row),
    total_parts(Total, Parts),
    transposed([Row|Parts], Columns),
    maplist(cell_check, Columns, Checks).

cell_check([Cell|Cells], Result) :-
    (   cell_amount(Cell, Shown), cell_origin(Cell, Id)
    ->  parts(Cells, Ids, Amounts),
        sum_list(Amounts, Sum),
        Expected is Sum/1000000,
        ( adds_up(Shown, Amounts) -> Holds = true ; Holds = false ),
        (   Amounts = [_, _|_], ( Holds == true, Shown =\= 0 ; \+ ( member(Part, Amounts), abs(Part) >= abs(Shown) ) )
        ->  Sign = sum
        ;   Sign = unknown
        ),
        msort(Ids, Sorted),
        Result = Sign-check(Id, Sorted, Expected, Holds)
    ;   Result = none
    ).

parts([], [], []).
parts([Cell|Cells], Ids, Amounts) :-
    (   cell_amount(Cell, Amount), cell_origin(Cell, Id)
    ->  Ids = [Id|MoreIds], Amounts = [Amount|More]
    ;   Ids = MoreIds, Amounts = More
    ),
    parts(Cells, MoreIds, More).

summed(Checks) :- memberchk(sum-_, Checks).

propose(Table, Clues, drop_totals(Place, Marks), Cost) :-
    Clues \= exact(_),
    Table = table(Header, Rows),
    Rows = [First, Second|_],
    (   memberchk([_|_], Header)
    ->  member(Side, [below, above, right, left])
    ;   labels_row(First), labels_row(Second), Side = below        % under a header of several levels, yet to be set
    ),
    searched_part(Side, Table, Part),
    redundant_marks(Side, Part, Marks, Share),
    place_cost(Side, Marks, Share, Place, Own),
    (   Clues = colors(_), memberchk(Place, [right, left]) -> Cost is Own - 1.5
    ;   Clues == none, memberchk([cell("value", none, _, _)], Header) -> Cost is Own + 1.5     % no reason to fold net, tax and gross
    ;   Cost = Own
    ).

labels_row(Row) :- filled_cells(Row, [_, _|_]), \+ ( member(Cell, Row), cell_kind(Cell, number) ).

% A total row is never data, so dropping it earns back what the search charges for
% lost cells. A total column is a fine column of a tidy table, until its parts are folded
% or colors leave it out.
place_cost(below, _, Share, below, Cost) :- Cost is -1 - 9*Share.
place_cost(above, _, Share, above, Cost) :- Cost is -0.5 - 7*Share.
place_cost(above, Marks, Share, headings, Cost) :- \+ Marks = [label(_)], Cost is -0.5 - 9*Share.
place_cost(right, _, Share, right, Cost) :- Cost is 0.4 - 8*Share.
place_cost(left, _, Share, left, Cost) :- Cost is 0.6 - 8*Share.

%!  totals_step(+Place, +Table, -Operator) is semidet.
%
%   Operator drops the totals that Table has at Place.

totals_step(Place, Table, drop_totals(Place, Marks)) :- searched_part(Place, Table, Part), redundant_marks(Place, Part, Marks, _).

searched_part(Side, table(Header, Rows), table(Header, Part)) :-
    ( memberchk(Side, [right, left]) -> Header = [_, _, _|_], first(24, Rows, Part) ; Part = Rows ).

% A row of two sums and many averages says what the other rows cannot, so it stays.
redundant_marks(Side, Table, Marks, Share) :-
    learned_marks(Side, Table, Marks, Totals, Share),
    first(3, Totals, Some),
    member(Total, Some),
    cell_checks(Total, Checks),
    aggregate_all(count, member(_-_, Checks), Amounts),
    aggregate_all(count, member(_-check(_, _, _, true), Checks), Sums),
    ( Amounts =< 6 ; 4*Sums >= Amounts ),
    !.

%!  total_cells(+Place, +Table, -Cells) is nondet.
%
%   Cells are a line of Table that adds up, or a row that is called a total or an average.

total_cells(Place, Table, Cells) :-
    searched_part(Place, Table, Part),
    learned_marks(Place, Part, _, Totals, _),
    member(total(_, Cells, _, _), Totals).
total_cells(below, table(_, [_, _|Rows]), Row) :-
    member(Row, Rows),
    once(( label([1, 2, 3], Row, Label), summary_label(Label) )).

summary_label(Label) :- ( string_concat("grand ", Word, Label) ; Word = Label ), total_word(Word).
summary_label("average").

% Such a word makes no total, but makes a sum of small numbers believable.
total_word(Word) :-
    memberchk(Word, ["total", "totals", "subtotal", "sub-total", "sum", "summe", "gesamt", "totale", "totaal", "sous-total"]).

called_total(book(_, Labels, ledger(_, Lines)), total(_, Row, _, _)) :-
    member(line(Row, _), Lines),
    label(Labels, Row, Text),
    label_word(Text, Word),
    total_word(Word).

learned_marks(Side, Table, Marks, Totals, Share) :-
    table_lines(Side, Table, Lines),
    evidence_columns(Most),
    book(Table, Lines, Most, Book),
    strong_bits(Enough),
    scanned(Book, [], 0, Loose),
    Loose \== [],
    scanned(Book, [], Enough, Strong),
    findall(Total, limit(1, ( memberchk(Side, [below, right]), called_total(Book, Total) )), Called),
    ( ( Strong \== [] ; Called \== [] ) -> true ; bits(Loose, Bits), Bits >= 4 ),
    first(2, Strong, Sure),
    first(3, Loose, Likely),
    append([Sure, Called, Likely], Seeds),
    length(Lines, Height),
    more_marks(Seeds, 3, Book, Height, [], Shared),
    scanned(Book, Shared, Enough, Totals),
    Totals \== [],
    remaining_marks(Book, Shared, Totals, Marks),
    length(Totals, Count),
    Share is Count/Height.

% Each mark must pick out rows that add up. Sums of sums may then show, and have marks of their own.
more_marks(Seeds, Rounds, Book, Height, Marks0, Marks) :-
    (   Rounds > 0,
        findall(Rank-Mark,
                ( distinct(Mark, ( member(total(_, Row, _, _), Seeds), row_mark(Book, Row, Mark) )),
                  mark_rank(Book, Height, Marks0, Mark, Rank) ),
                Ranked),
        sort(1, @>=, Ranked, [_-Best|_])
    ->  append(Marks0, [Best], Marks1),
        scanned(Book, Marks1, 0, Totals),
        unmarked(Book, Marks1, Totals, Others),
        first(3, Others, Next),
        Fewer is Rounds - 1,
        more_marks(Next, Fewer, Book, Height, Marks1, Marks)
    ;   Marks = Marks0
    ).

row_mark(book(_, Labels, _), Row, Mark) :-
    label(Labels, Row, Text),
    ( Mark = label(Text) ; label_word(Text, Word), Mark = word(Word) ).
row_mark(_, Row, bold) :- has_mark(bold, _, Row).
row_mark(book(Table, Labels, _), Row, blank(Column)) :-
    member(Index, Labels), nth1(Index, Row, blank), column_reference(Table, Index, Column).

mark_rank(Book, Height, Known, Mark, Count-Preference) :-
    Book = book(Table, Labels, ledger(_, Lines)),
    resolved(Table, Mark, Test),
    findall(x, ( member(line(Row, _), Lines), once(has_mark(Test, Labels, Row)) ), Hits),
    length(Hits, Many),
    2*Many =< Height + 1,
    sure_bits(Sure),
    scanned(Book, [Mark|Known], Sure, All),
    unmarked(Book, Known, All, New),
    include(total_with(Test, Labels), New, Totals),
    exclude(off, Totals, Right),
    length(Totals, Count),
    length(Right, Holding),
    5*Holding >= 3*Count,
    bits(Right, Bits),
    preference(Mark, Preference, Shape),
    (   last(Right, total(Height, _, _, _)) -> End = 2 ; Count =:= 1 -> End = -5 ; End = 0 ),
    enough_bits(Enough),
    Bits > 0,
    Bits + Shape + End + (Holding - 1) - 3*(Count - Holding) >= Enough.

% A label that reads the same says least about other rows. Weight and gaps are evidence in themselves.
preference(label(Text), 3, Bits) :- word_bits(Text, Bits).
preference(word(Text), 2, Bits) :- word_bits(Text, Bits).
preference(bold, 1, 3).
preference(blank(_), 0, 2).

word_bits(Text, Bits) :- ( label_word(Text, Word), total_word(Word) -> Bits = 7 ; Bits = 0 ).

total_with(Test, Labels, total(_, Row, _, _)) :- marked([Test], Labels, Row).

unmarked(book(Table, Labels, _), Marks, Totals, Others) :-
    maplist(resolved(Table), Marks, Tests),
    exclude(total_marked(Tests, Labels), Totals, Others).

total_marked(Tests, Labels, total(_, Row, _, _)) :- marked(Tests, Labels, Row).

bits(Totals, Sum) :- maplist(arg(3), Totals, Bits), sum_list(Bits, Sum).

% Totals with nothing in common are known by their sums, and by labels that no row of data has.
remaining_marks(Book, Shared, Totals, Marks) :-
    unmarked(Book, Shared, Totals, Others),
    (   Others == []
    ->  ( Shared = [label(_), label(_)|_] -> append(Shared, [sum], Marks) ; Marks = Shared )
    ;   Book = book(_, Labels, ledger(_, Lines)),
        findall(label(Text),
                ( limit(20, member(total(_, Row, _, _), Others)),
                  once(( label(Labels, Row, Text),
                         \+ ( member(line(Other, _), Lines), Other \== Row, label(Labels, Other, Text) ) )) ),
                Own),
        append(Shared, [sum|Own], Marks)
    ).
