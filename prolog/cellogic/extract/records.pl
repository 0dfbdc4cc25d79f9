:- module(cellogic_extract_records,
          [ text_records/4,             % +Text, +Units, :Fields, -Rows
            numbered_records/3,         % +Document, :Fields, -Rows
            text_document/3,            % +Text, +Units, -Document
            line_text/2,                % +Line, -Text
            line_nearby/3,              % +Line, +Offset, -Text
            line_number/2,              % +Line, -Number
            lines_from/3,               % +Line, +Count, -Text
            lines_until/3,              % +Line, :Test, -Text
            lines_through/3             % +Line, :Test, -Text
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module(marks, [blank_line/1]).
:- use_module('../background/token_patterns', [sequence_span/4]).
:- set_prolog_flag(optimise, true).

/** <module> Read the records of a text, given a predicate for each field

The text is cut into lines, and these may be cut further. Units is

  - `lines`;
  - `separated_by(Pattern)`: the pieces between the matches;
  - `starting_with(Pattern)`: each match starts a piece;
  - `around(Pattern)`: each match is a piece, and so is what lies between two.

A piece then counts as a line. A field is `Place-Finder`, where call(Finder,
Line, Value) gives its value on a line that has it. Each line on which the field
with the place `start` is found starts a record. With `start_or_empty`, so does
one on which it is empty, if the other fields of that line are there. The other places are

  - `line(Offset)`: so many lines below the start;
  - `below`: the first from the start on, before the next record;
  - `above`: the last up to the start, since the record before;
  - `heading`: the last up to the start, however far above.

A field that is not found is `''`.
*/

:- meta_predicate
    text_records(+, +, :, -),
    numbered_records(+, :, -),
    lines_until(+, 1, -),
    lines_through(+, 1, -).

longest_passage(1000).                  % lines; keeps the time linear where an end never comes

%!  text_records(+Text, +Units, :Fields, -Rows) is det.

text_records(Text, Units, Fields, Rows) :-
    text_document(Text, Units, Document),
    numbered_records(Document, Fields, Numbered),
    pairs_values(Numbered, Rows).

%!  text_document(+Text, +Units, -Document) is det.
%
%   Document has an argument for each line.

text_document(Text, Units, Document) :-
    split_string(Text, "\n", "\r", Lines),
    (   Units == lines
    ->  Pieces = Lines
    ;   findall(Piece, ( member(Line, Lines), line_piece(Units, Line, Piece) ), Pieces)
    ),
    compound_name_arguments(Document, document, Pieces).

line_piece(Units, Line, Piece) :-
    arg(1, Units, Pattern),
    findall(From-To, sequence_span(Pattern, Line, From, To), Spans),
    piece_span(Spans, Units, 0, Line, Start, Length),
    sub_string(Line, Start, Length, _, Piece),
    \+ blank_line(Piece).

piece_span([], _, Start, Line, Start, Length) :- string_length(Line, End), Length is End - Start.
piece_span([From-To|Spans], Units, Place, Line, Start, Length) :-
    (   Start = Place, Length is From - Place
    ;   Units = around(_), Start = From, Length is To - From
    ;   ( Units = starting_with(_) -> Next = From ; Next = To ),
        piece_span(Spans, Units, Next, Line, Start, Length)
    ).

%!  numbered_records(+Document, :Fields, -Rows) is det.
%
%   Rows holds Number-Values, where Number is that of the line that starts the record.

numbered_records(Document, Module:Fields, Rows) :-
    once(( member(Place-Finder, Fields), starts(Place) )),
    compound_name_arity(Document, _, Count),
    findall(N-Value, ( between(1, Count, N), start(Place, Module:Finder, Fields, Document, N, Value) ), Starts),
    maplist(missing, Fields, Nothing),
    records(Starts, 0, Count, Module:Fields, Document, Nothing, Rows).

starts(start).
starts(start_or_empty).

start(start, Finder, _, Document, N, Value) :- found(Finder, Document, N, Value).
start(start_or_empty, Module:Finder, Fields, Document, N, Value) :-
    once(call(Module:Finder, line(Document, N), Found)),
    (   Found \== ""
    ->  Value = Found
    ;   arg(N, Document, Line), \+ blank_line(Line),
        forall(member(line(0)-Other, Fields), call(Module:Other, line(Document, N), _)),
        Value = ''
    ).

missing(_, '').

found(Finder, Document, N, Value) :- call(Finder, line(Document, N), Value), Value \== "", !.

records([], _, _, _, _, _, []).
records([N-Value|Starts], Previous, Count, Module:Fields, Document, Above, [N-Values|Rows]) :-
    First is Previous + 1,
    ( Starts = [Next-_|_] -> Last is Next - 1 ; Last = Count ),
    values(Fields, Above, Module, Document, record(First, N, Last, Value), Values),
    records(Starts, N, Count, Module:Fields, Document, Values, Rows).

values([], [], _, _, _, []).
values([Place-Finder|Fields], [Above|Aboves], Module, Document, Record, [Value|Values]) :-
    (   starts(Place)
    ->  arg(4, Record, Value)
    ;   place_line(Place, Record, N), found(Module:Finder, Document, N, Found)
    ->  Value = Found
    ;   Place == heading
    ->  Value = Above
    ;   Value = ''
    ),
    values(Fields, Aboves, Module, Document, Record, Values).

place_line(line(Offset), record(_, Start, _, _), N) :- N is Start + Offset.
place_line(below, record(_, Start, Last, _), N) :- between(Start, Last, N).
place_line(above, record(First, Start, _, _), N) :- between(First, Start, Up), N is First + Start - Up.
place_line(heading, Record, N) :- place_line(above, Record, N).

%!  line_text(+Line, -Text) is semidet.
%!  line_number(+Line, -Number) is det.

line_text(line(Document, N), Text) :- N > 0, arg(N, Document, Text).

line_number(line(_, N), N).

%!  line_nearby(+Line, +Offset, -Text) is det.
%
%   Text stands Offset lines below Line. Beyond either end of the document, lines are blank.

line_nearby(line(Document, N), Offset, Text) :-
    Other is N + Offset,
    ( Other > 0, arg(Other, Document, Found) -> Text = Found ; Text = "" ).

%!  lines_from(+Line, +Count, -Text) is semidet.
%!  lines_until(+Line, :Test, -Text) is semidet.
%!  lines_through(+Line, :Test, -Text) is semidet.
%
%   Text joins Line and those below: Count in all, those before the next that
%   passes Test, or those up to and with the first that does.

lines_from(line(Document, N), Count, Text) :- Last is N + Count - 1, joined(Document, N, Last, Text).

lines_until(line(Document, N), Test, Text) :-
    Next is N + 1,
    longest_passage(Longest),
    Limit is N + Longest,
    between(Next, Limit, End),
    ( arg(End, Document, Other) -> call(Test, Other) ; true ),
    !,
    Last is End - 1,
    joined(Document, N, Last, Text).

lines_through(line(Document, N), Test, Text) :-
    longest_passage(Longest),
    compound_name_arity(Document, _, Count),
    Limit is min(Count, N + Longest),
    between(N, Limit, Last),
    line_text(line(Document, Last), Other),
    call(Test, Other),
    !,
    joined(Document, N, Last, Text).

joined(Document, First, Last, Text) :-
    line_text(line(Document, First), Line),
    findall(Part, ( between(First, Last, N), N > First, arg(N, Document, Other), member(Part, ["\n", Other]) ), Parts),
    atomics_to_string([Line|Parts], Text).
