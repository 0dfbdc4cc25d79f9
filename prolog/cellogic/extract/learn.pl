:- module(cellogic_extract,
          [ learn_extraction/4          % +Text, +Names, +Rows, -Learned
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, last/2, member/2, nth1/3, nth1/4, sum_list/2]).
:- use_module(library(pairs), [pairs_keys/2, pairs_values/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(cuts, [example_cuts/3]).
:- use_module(fields, [ranked_finders/5]).
:- use_module(places, [example_places/3, proposed_units/4]).
:- use_module(program, [document_rows/3]).
:- use_module(records, [text_document/3]).
:- use_module(rewriting, [rewriting_cuts/3]).
:- use_module(sample).
:- use_module('../support/search', [improved/1, refuse/3]).

/** <module> Learn to read all the records of a text from the first few

For each way to cut the text into lines or pieces: find where the examples lie,
learn the field that starts a record, and then each other field from its place
in the record. The program is run, and lines that it wrongly takes before the
last example join the sample for another round.
*/

close_rival(1.0).
longest_line(5000).                     % characters; records on a longer one need it cut into pieces

%!  learn_extraction(+Text, +Names, +Rows, -Learned) is det.
%
%   Rows are the first records of Text, as lists of strings with `''` for a
%   missing value, and Names are the columns'. Learned is `learned(Extraction,
%   Rivals)`, where Rivals are nearly as good and read the text differently.
%   Refuses with `no_program`.

learn_extraction(Text, Names, Rows, Learned) :-
    exclude(==(['']), Rows, Shown),
    findall(Units-Cost, ( Units = lines, Cost = 0 ; proposed_units(Text, Shown, Units, Cost) ), Ways),
    foldl(better(Text, Names, Rows), Ways, none, Best),
    (   Best = _-Learned
    ->  true
    ;   refuse(no_program, "No rule gives these records and nothing before or between them.", [])
    ).

better(Text, Names, Rows, Units-Cost, Best0, Best) :-
    (   text_document(Text, Units, Document),
        exclude(==(['']), Rows, Shown),
        example_places(Document, Shown, Places),
        refined(4, Document, Names, Rows, Places, [], Own, Fields, Others),
        Score is Own + Cost,
        \+ ( Best0 = Least-_, Least =< Score )
    ->  findall(extraction(Units, Other), member(Other, Others), Rivals),
        Best = Score-learned(extraction(Units, Fields), Rivals),
        improved(learned(extraction(Units, Fields), Rivals))
    ;   Best = Best0
    ).

refined(Rounds, Document, Names, Rows, Places, Extra, Score, Fields, Rivals) :-
    Rounds > 0,
    findall(Line, ( member(Row, Places), member(Lines, Row), Lines \== '', member(Line, Lines) ), Wanted),
    longest_line(Longest),
    \+ ( Wanted = [First|_], arg(First, Document, Text), string_length(Text, Length), Length > Longest ),
    document_sample(Document, Wanted, Extra, Sample),
    exclude(==(['']), Rows, Shown),
    findall(Column, sampled_column(Sample, Names, Shown, Places, Column), Columns),
    chosen(Sample, Columns, Choices),
    (   variant(Rows, Choices, Variant),
        assembled(Variant, Score, Fields, Rivals),
        document_rows(Fields, Document, Found),
        gives(Found, Rows)
    ->  true
    ;   assembled(Choices, _, Best, _),
        document_rows(Best, Document, Found),
        last(Wanted, Last),
        findall(N, limit(8, ( member(N-_, Found), N < Last, \+ sample_index(Sample, N, _) )), [Stray|Strays]),
        append([Stray|Strays], Extra, More),
        Left is Rounds - 1,
        refined(Left, Document, Names, Rows, Places, More, Score, Fields, Rivals)
    ).

% An empty value starts a record where an example shows one, or where the line has other fields to keep.
variant(Rows, [Options], [Variant]) :-
    memberchk([''], Rows),
    !,
    append(_, Later, Options),
    maplist(lenient, Later, Variant).
variant(_, Choices, Variant) :-
    memberchk([_-field(_, line(0), _, _, _)|_], Choices),
    maplist(maplist(lenient), Choices, Variant).
variant(_, Choices, Choices).

lenient(Score-field(Name, Place0, Conditions, Extent, Program),
        Score-field(Name, Place, Conditions, Extent, Program)) :-
    ( Place0 == start -> Place = start_or_empty ; Place = Place0 ).

gives(Found, Rows) :- pairs_values(Found, Values), append(Rows, _, Values), !.

% A column is column(Name, Cells), and a cell is Value-Lines, or `''`.
sampled_column(Sample, Names, Rows, Places, column(Name, Cells)) :-
    nth1(Column, Names, Name),
    findall(Cell,
            ( nth1(Record, Rows, Row), nth1(Column, Row, Value),
              nth1(Record, Places, RowPlaces), nth1(Column, RowPlaces, Numbers),
              ( Value == '' -> Cell = '' ; maplist(sample_index(Sample), Numbers, Lines), Cell = Value-Lines )
            ),
            Cells).

%   Choices has, for each column, its options as Score-Field, best first.
chosen(Sample, Columns, Choices) :-
    findall(Line-Index, ( nth1(Index, Columns, column(_, Cells)), \+ memberchk('', Cells), Cells = [_-[Line|_]|_] ),
            Keyed),
    sort(Keyed, Ordered),
    findall(start(Line, Index, Finders),
            limit(6, ( member(Line-Index, Ordered),
                       nth1(Index, Columns, column(_, Cells)),
                       finders(Sample, start, Cells, Finders) )),
            Starts),
    starting(Starts, start(_, Index, Finders)),
    nth1(Index, Columns, column(Name, _), Others),
    Finders = [finder(_, _, _, _, Lines, Taken)|_],
    maplist(column_options(Sample, Lines, Taken), Others, Rest),
    !,
    options(Name, start, Finders, Own),
    nth1(Index, Choices, Own, Rest).

% The topmost field starts a record, unless one below it is far more frequent, which makes it a
% heading. Of those on one line, it is the one that is found best.
starting(Starts, Start) :-
    findall(rank(Heading, Line, Score)-Each,
            ( member(Each, Starts),
              Each = start(Line, _, [finder(Score, _, _, _, _, Taken)|_]),
              (   member(start(Lower, _, [finder(Other, _, _, _, _, More)|_]), Starts),
                  Lower > Line, Other < Score + 3, popcount(More) > 1.4 * popcount(Taken)
              ->  Heading = 1
              ;   Heading = 0
              )
            ),
            Ranked),
    keysort(Ranked, Sorted),
    member(_-Start, Sorted).

finders(Sample, Frame, Examples, Finders) :-
    (   sample_memo(Sample, cuts(Examples), Cuts, example_cuts(Sample, Examples, Cuts))
    ;   sample_memo(Sample, rewriting(Examples), Cuts, rewriting_cuts(Sample, Examples, Cuts))
    ),
    ranked_finders(Sample, Frame, Examples, Cuts, Finders),
    Finders \== [],
    !.

options(Name, Place, Finders, Options) :-
    findall(Score-field(Name, Place, Conditions, Extent, Program),
            limit(6, member(finder(Score, Conditions, Extent, Program, _, _), Finders)),
            Options).

column_options(Sample, Starts, Taken, column(Name, Cells), Options) :-
    findall(Score-Field,
            ( placement(Starts, Cells, Place, PlaceCost),
              framed(Sample, Place, Starts, Taken, Cells, Frame, Examples),
              finders(Sample, Frame, Examples, Finders),
              options(Name, Place, Finders, Own),
              member(Score0-Field, Own),
              Score is Score0 + PlaceCost
            ),
            Found),
    keysort(Found, Options),
    Options \== [].

placement(Starts, Cells, line(0), 0) :-
    forall(( nth1(I, Cells, _-Lines), nth1(I, Starts, Start) ), memberchk(Start, Lines)),
    !.
placement(Starts, Cells, line(Offset), 1.0) :-
    once(( nth1(I, Cells, _-Lines), nth1(I, Starts, Start) )),
    limit(2, member(Line, Lines)),
    Offset is Line - Start.
placement(_, _, below, 0).
placement(_, Cells, Place, 0) :- ( memberchk('', Cells) -> Place = above ; Place = heading ).

% Examples keep the lines that Place can reach, in the order in which it tries them.
framed(Sample, Place, Starts, Taken, Cells, in(Place, Held, Scope, Empty), Examples) :-
    sample_live(Sample, Live),
    findall(Start-(Value-Reached),
            ( nth1(I, Cells, Value-Lines), nth1(I, Starts, Start),
              reach(Place, Start, Taken, Live, Mask),
              findall(Line, ( member(Line, Lines), getbit(Mask, Line) =:= 1 ), Some),
              ( Place == below -> sort(Some, Reached) ; Reached = Some )
            ),
            Pairs),
    \+ memberchk(_-(_-[]), Pairs),
    pairs_keys(Pairs, Held),
    pairs_values(Pairs, Examples),
    findall(Mask, ( nth1(I, Cells, ''), nth1(I, Starts, Start), reach(Place, Start, Taken, Live, Mask) ), Masks),
    foldl(union, Masks, 0, Empty),
    ( Place = line(Offset) -> Scope is Taken << Offset ; Scope = Live ).

union(Mask, Union0, Union) :- Union is Union0 \/ Mask.

reach(line(Offset), Start, _, _, Mask) :- Mask is 1 << (Start + Offset).
reach(below, Start, Taken, Live, Mask) :-
    Later is Taken >> (Start + 1),
    ( Later =:= 0 -> Last is msb(Live) ; Last is Start + lsb(Later) ),
    range_mask(Start, Last, Mask).
reach(above, Start, Taken, _, Mask) :-
    First is msb(Taken /\ (1 << Start - 1) \/ 1) + 1,
    range_mask(First, Start, Mask).
reach(heading, Start, _, _, Mask) :- range_mask(1, Start, Mask).

% A rival differs from the best in one field.
assembled(Choices, Score, Fields, Rivals) :-
    maplist(nth1(1), Choices, Best),
    pairs_keys(Best, Scores),
    sum_list(Scores, Score),
    pairs_values(Best, Fields),
    close_rival(Close),
    findall(Gap-Rival,
            ( nth1(Index, Choices, [Least-_|Options]),
              limit(3, member(Other-Field, Options)),
              Gap is Other - Least,
              Gap =< Close,
              nth1(Index, Fields, _, Rest),
              nth1(Index, Rival, Field, Rest)
            ),
            Found),
    keysort(Found, Sorted),
    findall(Rival, limit(6, member(_-Rival, Sorted)), Rivals).
