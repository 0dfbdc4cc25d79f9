:- module(cellogic_extract_places,
          [ example_places/3,           % +Document, +Rows, -Places
            proposed_units/4            % +Text, +Rows, -Units, -Cost
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/5, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, member/2, nextto/3, nth1/3, reverse/2]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module(marks, [has_mark/2, has_marks/3, looks_like/2]).
:- use_module('../background/token_patterns', [run_start/4]).
:- use_module(records, [lines_from/3]).
:- use_module(tokens).
:- use_module('../background/letters', [lower_case/2]).
:- use_module('../background/cuts', [trim/2]).

/** <module> Where in the text the examples lie

A value may occur many times, so this only narrows down the lines of each. The
cut that explains all of a field's examples settles the rest.
*/

%!  example_places(+Document, +Rows, -Places) is semidet.
%
%   Places is shaped like Rows. For each value it has the lines on which it may
%   start, the likeliest first, or `''` where the value is. A value that is not
%   in the text as typed gets the line that has most of its words and numbers.

example_places(Document, Rows, Places) :-
    Rows = [[_]|_],
    !,
    (   foldl(lone_places(Document), Rows, Places, 0, _)
    ->  true
    ;   foldl(loose_place(Document), Rows, Places, 0, _)
    ).
example_places(Document, Rows, Places) :-
    Rows = [First|_],
    findall(Way, ( nth1(Column, First, _), column_way(Document, Rows, Column, Way) ), Ways),
    findall(new, member(_, First), Nothing),
    foldl(record_places(Document, Ways), Rows, Places, after(0, Nothing, Nothing), _).

lone_places(Document, [Value], [Lines], Previous, First) :-
    From is Previous + 1,
    compound_name_arity(Document, _, Count),
    ( How = whole ; How = any ),
    value_line(How, Document, Value, From, Count, First),
    !,
    Until is min(Count, First + 150),
    findall(Line, limit(25, value_line(any, Document, Value, From, First, Line)), Inside),
    findall(Line, limit(25, value_line(How, Document, Value, First, Until, Line)), Whole),
    ( Inside = [Early|_], Early < First, Previous > 0 -> Lines = [Early|Whole] ; Lines = Whole ).

loose_place(Document, [Value], [[Line]], Previous, Line) :-
    From is Previous + 1,
    To is From + 300,
    findall(N, between(From, To, N), Lines),
    fullest_line(Document, [Value], Lines, Line).

value_line(How, Document, Value, From, To, Line) :-
    split_string(Value, "\n", "", [Start|More]),
    length([Start|More], Count),
    between(From, To, Line),
    arg(Line, Document, Text),
    once(sub_string(Text, _, _, _, Start)),
    (   More \== [] -> lines_from(line(Document, Line), Count, Passage), once(sub_string(Passage, _, _, _, Value))
    ;   How == whole -> once(whole_occurrence(Value, Text, _))
    ;   true
    ).

column_way(Document, Rows, Column, Way) :-
    compound_name_arity(Document, _, Count),
    (   member(Way, [whole, any]),
        forall(( member(Row, Rows), nth1(Column, Row, Value), Value \== '' ),
                value_line(Way, Document, Value, 1, Count, _))
    ->  true
    ;   Way = loose
    ).

% A record ends at the first line by which all of its values have been seen. One that
% repeats the record before may stand in a heading, unless it closed that record.
record_places(Document, Ways, Row, Places, after(Previous, Earlier, Closing), after(End, Row, Closes)) :-
    From is Previous + 1,
    compound_name_arity(Document, _, Count),
    findall(Way-Value,
            ( nth1(Column, Row, Value), Value \== '', nth1(Column, Ways, Way), Way \== loose,
              \+ ( nth1(Column, Earlier, Value), nth1(Column, Closing, false) )
            ),
            Needed),
    (   Needed == []
    ->  exclude(==(''), Row, Values),
        To is From + 300,
        findall(N, between(From, To, N), Lines),
        fullest_line(Document, Values, Lines, End)
    ;   foldl(seen_by(Document, From, Count), Needed, From, End)
    ),
    maplist(value_places(Document, From, End), Ways, Row, Places),
    maplist(closes(End), Places, Closes).

seen_by(Document, From, Count, Way-Value, End0, End) :-
    once(value_line(Way, Document, Value, From, Count, Line)),
    End is max(End0, Line).

closes(End, Lines, Closes) :- ( Lines = [End|_] -> Closes = true ; Closes = false ).

value_places(_, _, _, _, '', '') :- !.
value_places(Document, From, End, loose, Value, [Line]) :- !,
    findall(N, ( between(0, 12, Distance), ( N is End - Distance, N >= From ; Distance < 6, N is End + Distance ) ),
            Near),
    (   fullest_line(Document, [Value], Near, Line) -> true ; Line = End ).
value_places(Document, From, End, Way, Value, Lines) :-
    findall(Line, value_line(Way, Document, Value, From, End, Line), Inside),
    (   Inside == []
    ->  findall(Line, value_line(Way, Document, Value, 1, From, Line), Found)
    ;   Found = Inside
    ),
    reverse(Found, Backward),
    findall(Line, limit(6, member(Line, Backward)), Lines).

fullest_line(Document, Values, Lines, Line) :-
    findall(Word, ( member(Value, Values), plain_word(Value, Word) ), Wanted),
    findall(Shared-N,
            ( member(N, Lines), arg(N, Document, Text),
              findall(Word, plain_word(Text, Word), Words),
              aggregate_all(count, ( member(Word, Wanted), memberchk(Word, Words) ), Shared),
              Shared > 0
            ),
            Counted),
    sort(1, @>=, Counted, [_-Line|_]).

% What is left of a word or a number when it is written another way.
plain_word(Text, Word) :-
    head_tokens(Text, 400, Tokens),
    (   member(digits-Digits, Tokens), atom_number(Digits, Word)
    ;   member(letters-Letters, Tokens), ( sub_string(Letters, 0, 3, _, Start) -> true ; Start = Letters ),
        lower_case(Start, Word)
    ;   append(_, [digits-High, sign-_, digits-Low|_], Tokens), string_concat(High, Low, Digits),
        atom_number(Digits, Word)
    ).

%!  proposed_units(+Text, +Rows, -Units, -Cost) is nondet.
%
%   Units cut lines into pieces, for a text that may hold several records on a line.

proposed_units(Text, Rows, Units, Cost) :-
    findall(Cost0-Units0, units(Text, Rows, Units0, Cost0), Found),
    sort(Found, Sorted),
    limit(7, distinct(Units, member(Cost-Units, Sorted))).

units(Text, Rows, Units, Cost) :-
    foldl(record_span(Text), Rows, Spans, 0, _),
    findall(Between, neighbors(Text, Spans, Between), Neighbors),
    Spans = [span(_, _, First)|_],
    (   Neighbors = [Between|_],
        separator(Between, Pattern, PatternCost),
        forall(member(Other, Neighbors), ( Pattern == [blanks] -> true ; has_mark(Pattern, Other) )),
        Units = separated_by(Pattern),
        Cost is 0.5 + PatternCost
    ;   findall(Cost0-Shape, text_shape(First, Shape, Cost0), Shapes),
        keysort(Shapes, Cheapest),
        limit(2, ( nth1(Rank, Cheapest, ShapeCost-Pattern),
                   forall(member(span(_, _, Value), Spans), looks_like(Pattern, Value)) )),
        ( Neighbors \== [] -> true ; repeats_on_a_line(Text, Spans, Pattern) ),
        ( Rows = [[_]|_] -> Units = around(Pattern) ; Units = starting_with(Pattern) ),
        ( Rows = [[_]|_], led_alike(Text, Spans) -> ( Neighbors == [] -> Led = 3 ; Led = 1.2 ) ; Led = 0 ),
        Cost is ShapeCost + Led + 1.2 * (Rank - 1)
    ;   Neighbors == [],
        shared_opener(Text, Spans, Opener),
        Units = starting_with([Opener]),
        Cost = -0.3
    ;   Spans = [span(From, To, _)],    % one example: what stands before it, or after it, may come again
        (   sub_string(Text, 0, From, _, Before), tail_tokens(Before, 30, Tokens),
                last_pattern(Tokens, 3, Pattern, PatternCost)
        ;   sub_string(Text, To, _, 0, After), head_tokens(After, 30, [sign-Sign|_]), Pattern = [Sign], PatternCost = 0
        ),
        Pattern = [Literal], string(Literal),
        line_around(Text, From, Line),
        \+ has_marks(Pattern, 0, Line), \+ has_marks(Pattern, 1, Line),
        Units = separated_by(Pattern),
        Cost is 4 + PatternCost
    ).

% The values of a record may stand in any order. First is the leftmost.
record_span(Text, Row, span(From, To, First), Previous, To) :-
    sub_string(Text, Previous, _, 0, Rest),
    findall(Start-End-Value,
            ( member(Value, Row), Value \== '', once(occurrence(Value, Rest, At)),
              string_length(Value, Length), Start is Previous + At, End is Start + Length ),
            Found),
    msort(Found, [From-_-First|_]),
    aggregate_all(max(End), member(_-End-_, Found), To).

neighbors(Text, Spans, Between) :-
    append(_, [span(_, To, _), span(From, _, _)|_], Spans),
    Length is From - To,
    sub_string(Text, To, Length, _, Between),
    \+ sub_string(Between, _, _, _, "\n").

separator(Between, [blanks], 0.6) :- trim(Between, "").
separator(Between, [Sign], Cost) :-
    head_tokens(Between, 200, Tokens),
    member(sign-Sign, Tokens),
    has_marks([Sign], Count, Between),
    Cost is 0.2 + 0.5 * log(Count).
separator(Between, [Literal], Cost) :-
    tail_tokens(Between, 60, Tokens),
    last_pattern(Tokens, 5, [Literal], PatternCost),
    string(Literal),
    has_marks([Literal], 1, Between),
    Cost is 0.1 + PatternCost / 2.

% A word and a sign, such as `cite{`, lead each example, and some line has several of them.
shared_opener(Text, Spans, Opener) :-
    Spans = [_, _|_],
    findall(Tokens, ( member(span(From, _, _), Spans), sub_string(Text, 0, From, _, Before),
                      tail_tokens(Before, 30, Tokens) ), Befores),
    maplist(opener, Befores, Openers),
    sort(Openers, [Opener]),
    several_on_a_line(Text, [Opener]).

opener(Tokens, Opener) :-
    append(_, [letters-Word|Signs], Tokens),
    Signs = [sign-_|_],
    forall(member(Class-Sign, Signs), ( Class == sign ; Sign == " " )),
    pairs_values(Signs, Parts),
    atomics_to_string([Word|Parts], Opener),
    !.

% One sign, or the start of a line, leads each example, and marks it better than its shape does.
led_alike(Text, Spans) :-
    findall(Lead, ( member(span(From, _, _), Spans), lead(Text, From, Lead) ), Leads),
    sort(Leads, [sign-_]).

lead(Text, From, Lead) :-
    run_start(blanks, Text, From, Place),
    sub_string(Text, 0, Place, _, Before),
    Width is From - Place,
    (   ( Place =:= 0 ; sub_string(Text, Place, Width, _, Blanks), sub_string(Blanks, _, _, _, "\n") )
    ->  Lead = sign-"\n"
    ;   tail_tokens(Before, 1, [Lead])
    ).

% Each example before the last is alone of its shape on its line, and some line has several.
repeats_on_a_line(Text, Spans, Pattern) :-
    once(( member(Sign, Pattern), string(Sign) )),
    forall(nextto(span(From, _, _), _, Spans), ( line_around(Text, From, Line), has_marks(Pattern, 1, Line) )),
    several_on_a_line(Text, Pattern).

several_on_a_line(Text, Pattern) :-
    split_string(Text, "\n", "", Lines),
    limit(400, member(Line, Lines)),
    has_marks(Pattern, Count, Line),
    Count > 1,
    !.

line_around(Text, Place, Line) :-
    sub_string(Text, 0, Place, _, Before),
    split_string(Before, "\n", "", Above),
    length(Above, Number),
    split_string(Text, "\n", "", Lines),
    nth1(Number, Lines, Line).
