:- module(cellogic_wrangle_cells,
          [ split_column/5,             % +Column, +Separator, +Where, +Table, -Result
            join_columns/4,             % +Columns, +Separator, +Table, -Result
            derive_column/4             % +Columns, +Program, +Table, -Result
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [append/2, append/3, member/2, memberchk/2, nth1/3]).
:- use_module('../../background/cuts', [text_after/4, text_until/4]).
:- use_module('../../background/joins', [join/3, split/3, words/2]).
:- use_module('../../synthesis/compile', [as_declared/3, program_clauses/5]).
:- use_module('../../synthesis/english', [program_english/3]).
:- use_module('../../synthesis/replay', [replay/3]).
:- use_module('../derivation', [typed_text_step/4]).
:- use_module('../grid').
:- use_module('../lines', [column_term/1, columns_term/1]).
:- use_module('../operators', [operator_family/0]).
:- operator_family.
:- set_prolog_flag(optimise, true).

/** <module> Operators on the text inside cells

The text itself is cut and joined by the library of `transform`.
*/

operator(split_column(Column, Separator, Where), ["split", column(Column), "at", Words, quoted(Separator)]) :-
    column_term(Column),
    string(Separator),
    atom(Where),
    memberchk(Where-Words, [every-"every", first-"the first", last-"the last"]),
    string_length(Separator, Length),
    ( Where == every -> Length =:= 1 ; Length >= 1 ).
operator(join_columns(Columns, Separator), ["add a column that joins", columns(Columns), "with", quoted(Separator)]) :-
    columns_term(Columns),
    string(Separator).
operator(derive_column(Columns, Program), ["add a column that holds", Phrase]) :-
    columns_term(Columns),
    Columns = [_|_],
    maplist(spoken, Columns, Names),
    Input =.. [row|Names],
    catch(program_clauses(Program, derived, Input, as_declared, _), error(_, _), fail),
    program_english(Program, Input, Phrase).

spoken(named(Name), Name).
spoken(at(N), Name) :-
    (   N > 0 -> format(string(Name), "column ~d", [N]) ; Back is -N, format(string(Name), "column ~d from the right", [Back]) ).

propose(Table, rows(Examples), Operator, Cost) :- typed_text_step(Table, Examples, Operator, Cost).

%!  split_column(+Column, +Separator, +Where, +Table, -Result) is semidet.
%
%   Column gives way to its parts. Where is `first`, `last` or `every`. Fails where no cell has Separator.

split_column(Column, Separator, Where, Table, table(Header, Rows)) :-
    column_indexes([Column], Table, [Index]),
    Table = table(Header0, Rows0),
    maplist(cell_parts(Index, Separator, Where), Rows0, Parts),
    foldl(longer, Parts, 0, Count),
    Count > 1,
    maplist(padded(Count), Parts, Padded),
    nth1(Index, Header0, Labels),
    findall(Own, ( between(1, Count, Number), part_labels(Labels, Separator, Count, Number, Own) ), Names),
    maplist(spliced(Index), [Header0|Rows0], [Names|Padded], [Header|Rows]).

cell_parts(Index, Separator, Where, Row, Parts) :-
    nth1(Index, Row, Cell),
    cell_text(Cell, Text),
    text_parts(Where, Separator, Text, Texts),
    maplist(part_of_cell(Cell), Texts, Parts).

text_parts(every, Separator, Text, Parts) :- ( Separator == " " -> words(Text, Parts) ; split(Separator, Text, Parts) ).
text_parts(first, Separator, Text, Parts) :- halves(Separator, 1, Text, Parts).
text_parts(last, Separator, Text, Parts) :- halves(Separator, -1, Text, Parts).

halves(Separator, N, Text, [Start|More]) :-
    text_until(Separator, N, Text, Start),
    (   text_after(Separator, N, Text, Rest) -> More = [Rest] ; More = [] ).

longer(List, Most0, Most) :- length(List, Length), Most is max(Most0, Length).

% A header such as "City/State" names the parts itself.
part_labels([], _, _, _, []) :- !.
part_labels(Labels, Separator, Count, Number, Own) :-
    (   Labels = [Label], cell_text(Label, Name), Separator \== " ", split(Separator, Name, Names), length(Names, Count)
    ->  nth1(Number, Names, Text), part_of_cell(Label, Text, Part), Own = [Part]
    ;   append(Upper, [Label], Labels)
    ->  cell_text(Label, Name), format(string(Text), "~w ~d", [Name, Number]), part_of_cell(Label, Text, Part),
        append(Upper, [Part], Own)
    ).

spliced(1, [_|After], New, Row) :- !, append(New, After, Row).
spliced(Index, [Item|Items], New, [Item|Row]) :- Next is Index - 1, spliced(Next, Items, New, Row).

%!  join_columns(+Columns, +Separator, +Table, -Result) is semidet.
%
%   Result has one more column, with the filled cells of Columns joined.

join_columns(Columns, Separator, Table, Result) :-
    sources(Columns, Table, Labels, Sources),
    maplist(joined(Separator), Sources, Cells),
    with_column(Table, Labels, Cells, Result).

joined(Separator, Sources, Cell) :-
    exclude(==(blank), Sources, Filled),
    (   Filled = [First|_]
    ->  maplist(cell_text, Filled, Texts), join(Separator, Texts, Text), part_of_cell(First, Text, Cell)
    ;   Cell = blank
    ).

%!  derive_column(+Columns, +Program, +Table, -Result) is semidet.
%
%   Result has one more column, which a Program of learn_transform/4 gives from
%   Columns. A cell is blank where Program does not fit, and the step fails if it fits no row.

derive_column(Columns, Program, Table, Result) :-
    sources(Columns, Table, Labels, Sources),
    maplist(maplist(cell_text), Sources, Texts),
    transposed(Texts, Inputs),
    Inputs \== [],
    replay(Program, Inputs, Outputs),
    once(( member(Output, Outputs), Output \== '' )),
    maplist(derived, Sources, Outputs, Cells),
    with_column(Table, Labels, Cells, Result).

derived(Sources, Output, Cell) :-
    (   Output \== '', member(Source, Sources), Source \== blank -> part_of_cell(Source, Output, Cell) ; Cell = blank ).

sources(Columns, Table, Labels, Sources) :-
    column_indexes(Columns, Table, Indexes),
    Table = table(Header, Rows),
    maplist(picked(Indexes), [Header|Rows], [Labels|Sources]).

% The new column is named after its sources, with a number where that name is taken.
with_column(table(Header0, Rows0), Sources, Cells, table(Header, Rows)) :-
    append(Sources, Labels),
    column_name(Labels, Name),
    (   Name == ""
    ->  Own = []
    ;   maplist(column_name, Header0, Taken),
        once(( ( Free = Name ; between(2, inf, Number), format(string(Free), "~w ~d", [Name, Number]) ),
               \+ memberchk(Free, Taken) )),
        made_cell(Free, Label),
        Own = [Label]
    ),
    maplist(with_last, [Header0|Rows0], [Own|Cells], [Header|Rows]).

with_last(Items, Last, Longer) :- append(Items, [Last], Longer).
