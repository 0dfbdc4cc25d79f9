:- module(cellogic_wrangle_typed,
          [ clean_rows/2,               % +Typed, -Rows
            respelled_rows/3            % +Table, +Typed, -Rows
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/2, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, last/2, member/2, memberchk/2]).
:- use_module(library(ordsets), [ord_subset/2]).
:- use_module(library(solution_sequences), [limit/2, order_by/2]).
:- use_module('../background/dates/reading', [read_date/3]).
:- use_module('../background/facts/date_names', [calendar_names/4]).
:- use_module('../background/numbers/reading', [text_number/2]).
:- use_module(derivation, [text_tokens/2]).
:- use_module(grid).
:- set_prolog_flag(optimise, true).

/** <module> Rows as people type them

People do not copy a cell letter for letter. A typed value that is not on the
sheet, but is a cell's value in another letter case or another spelling of its
number or date, stands for that cell. The search sees only the sheet's spelling.
*/

top_cells(3000).                % that are compared with a typed value, besides the rows of its neighbors
neighbor_rows(6).

%!  clean_rows(+Typed, -Rows) is det.
%
%   Rows are of one length, none is empty, and no value has space round it.

clean_rows(Typed, Rows) :-
    texts_table(Typed, table(_, Cells)),
    exclude(maplist(==(blank)), Cells, Filled),
    maplist(maplist(cell_text), Filled, Rows).

%!  respelled_rows(+Table, +Typed, -Rows) is det.
%
%   Rows are the Typed ones in the spelling of Table, without a first row of column names.

respelled_rows(table(Header, Rows), Typed, Respelled) :-
    clean_rows(Typed, Clean),
    length(Header, Width),
    top_cells(Most),
    Height is max(5, Most // max(1, Width)),
    (   length(Top, Height), append(Top, _, Rows) -> true ; Top = Rows ),
    (   Clean = [Names|Examples], typed_header(Names, Examples, Rows) -> true ; Examples = Clean ),
    maplist(respelled_row(Rows, Top), Examples, Respelled).

% Words over typed numbers name the columns, unless the sheet has them among its data.
typed_header(Names, Examples, Rows) :-
    Examples \== [],
    maplist(has_kind([text]), Names),
    transposed([Names|Examples], Columns),
    member([Name|Values], Columns),
    maplist(has_kind([number, figures]), Values),
    \+ ( Rows = [_|Body], member(Row, Body), memberchk(cell(Name, _, _, _), Row), member(Cell, Row), cell_kind(Cell, number) ),
    !.

has_kind(Kinds, Text) :- made_cell(Text, Cell), cell_kind(Cell, Kind), memberchk(Kind, Kinds).

respelled_row(Rows, Top, Example, Respelled) :-
    maplist(plain_spelling(Rows, Top), Example, Found),
    (   memberchk(absent(_), Found)
    ->  neighbor_rows(Most),
        findall(Row,
                limit(Most, order_by([desc(Hits)], ( member(Row, Rows), foldl(hit(Row), Found, 0, Hits), Hits > 0 ))),
                Neighbors),
        maplist(value_spelling(Neighbors, Top), Found, Respelled)
    ;   Respelled = Found
    ).

hit(Row, Text, Hits0, Hits) :- ( string(Text), memberchk(cell(Text, _, _, _), Row) -> Hits is Hits0 + 1 ; Hits = Hits0 ).

plain_spelling(Rows, Top, Typed, Found) :-
    (   ( Typed == "" ; member(Row, Rows), memberchk(cell(Typed, _, _, _), Row) )
    ->  Found = Typed
    ;   \+ split_string(Typed, "", "0123456789.,:/-+ ", [""]),
        \+ part_of_some(Top, Typed),
        folded(Typed, Key),
        split_string(Key, " ", "", Words),
        last(Words, Word),
        member(Row, Rows),
        member(cell(Text, _, _, _), Row),
        sub_atom_icasechk(Text, _, Word),
        folded(Text, Key)
    ->  Found = Text
    ;   Found = absent(Typed)
    ).

part_of_some(Rows, Typed) :-
    member(Row, Rows),
    member(cell(Text, _, _, _), Row),
    sub_string(Text, _, _, _, Typed),
    maplist(text_tokens, [Typed, Text], [Own, Tokens]),
    ord_subset(Own, Tokens),
    !.

folded(Text, Key) :- string_lower(Text, Lower), normalize_space(string(Key), Lower).

value_spelling(Neighbors, Top, Found, Text) :-
    (   Found = absent(Typed)
    ->  append(Neighbors, Top, Near),
        (   \+ ( has_kind([figures], Typed), listed_in(Neighbors, Typed) ), same_value(Typed, Neighbors, Near, Own)
        ->  Text = Own
        ;   Text = Typed
        )
    ;   Text = Found
    ).

% A date that is an item of a list is not meant as another cell with the same day.
listed_in(Rows, Typed) :-
    member(Row, Rows),
    member(cell(Text, _, _, _), Row),
    split_string(Text, ",;|\n", " ", [First, Second|Items]),
    memberchk(Typed, [First, Second|Items]).

same_value(Typed, Neighbors, Near, Text) :-
    has_kind([number], Typed),
    text_number(Typed, Number),
    (   number_in(Near, Text, Own), Own =:= Number
    ;   % The sheet may hold more digits than it shows.
        split_string(Typed, ".", "", [_, Decimals]),
        string_length(Decimals, Places),
        number_in(Neighbors, Text, Own),
        abs(Own - Number)*10^Places =< 0.5
    ).
same_value(Typed, _, Near, Text) :-
    findall(Day, day(Typed, Day), Days),
    Days \== [],
    member(Row, Near),
    member(cell(Text, _, _, _), Row),
    day(Text, Day),
    memberchk(Day, Days).
same_value(Typed, _, Near, Text) :-
    calendar_names(Language, Unit, Form, Names),
    arg(Place, Names, Name),
    string_lower(Name, Lower),
    string_lower(Typed, Lower),
    calendar_names(Language, Unit, Other, Others),
    Other \== Form,
    arg(Place, Others, Text),
    member(Row, Near),
    memberchk(cell(Text, _, _, _), Row).

number_in(Rows, Text, Number) :-
    member(Row, Rows), member(Cell, Row), cell_kind(Cell, number), cell_text(Cell, Text), text_number(Text, Number).

% Text is a date and nothing else, in each order that it can be read in.
day(Text, Day) :-
    string_length(Text, Length),
    between(6, 30, Length),
    split_string(Text, "0123456789", "", [_, _, _, _|_]),
    text_tokens(Text, Tokens),
    exclude(date_filler, Tokens, Telling),
    partition(digits, Telling, Numbers, Words),
    ( Words == [] -> true ; Words = [_], \+ Numbers = [_, _, _|_] ),
    \+ has_kind([number], Text),
    member(Order, [day_first, month_first]),
    read_date(Order, Text, Moment),
    at_midnight(Moment, Day).

date_filler(Token) :- memberchk(Token, ["t", "st", "nd", "rd", "th", "of", "am", "pm"]).

digits(Token) :- split_string(Token, "", "0123456789", [""]).

at_midnight(moment(Year, Month, Day, Hour, Minute, Second, _), Year-Month-Day-Time) :-
    maplist(or_zero, [Hour, Minute, Second], Time).

or_zero(Part, Number) :- ( Part == none -> Number = 0 ; Number = Part ).
