:- module(cellogic_spans, []).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, member/2, memberchk/2, nth1/3, reverse/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../synthesis/registry').
:- use_module(cuts).
:- use_module(letters, [lower_case/2, recased/3]).
:- use_module(patterns).
:- background(text).
:- set_prolog_flag(optimise, true).

/** <module> The cuts of cuts.pl, run backward

The start of an answer is looked up in one example's input. Each way to cut at
that offset is tried on the other examples, and then each way to cut at the
end. The second cut counts from the first, so a part can be found by what
follows its start, or by what precedes its end.
*/

most_places(6).                 % where the answer occurs in one input
most_first_cuts(7).

backward(View, Tails, [Source], Steps, Cost) :-
    once(( nth1(Anchor, Tails, Tail), Tail \== "" )),
    \+ forall(member(Each, Tails), sub_string(Each, 0, 1, _, " ")),     % a space that all have is a constant
    maplist(lower_case, Tails, Lowered),
    nth1(Anchor, Lowered, Wanted),
    cut_source(View, Source, Values),
    nth1(Anchor, Values, Text),
    source_program(Source, Program),
    memo(View, outline(Text), Lower-Edges, ( lower_case(Text, Lower), run_edges(Text, Edges) )),
    most_places(Most),
    limit(Most, place(Lower, Edges, Wanted, Start, Ends)),
    source_others(Source, Others),
    Place = place(View, Program, Anchor, Values, Others),
    (   limit(3, member(End, Ends)),
        by_form(Text, Start-End, Token, Cost),
        maplist(Token, Values, Pieces),
        Cuts = [Token]
    ;   two_cuts(Place, Lowered, Start, Ends, Cuts, Cost, Pieces)
    ),
    recased(Pieces, Tails, Case),
    append(Cuts, Case, Steps).

% A part may be known by its own form, as a phone number is, wherever it stands.
by_form(Text, Start-End, token(Form, N), Cost) :-
    Length is End - Start,
    between(2, 40, Length),
    sub_string(Text, Start, Length, _, Part),
    distinct(Form, text_form(Part, Lengths, Form)),
    once(( member(Run, Form), ( Run = digits ; Run = digits(_) ; string(Run) ) )),
    Form \== [digits],
    pattern_spans(Form, Text, Spans),
    once(nth1(Index, Spans, Start-End)),
    length(Spans, Count),
    place_of(Index, Count, N, Place),
    length(Form, Runs),
    (   Lengths == fixed -> Extra = 0.5 ; Extra = 0 ),
    Cost is 1.6 + 0.2*Runs + Extra + Place.

two_cuts(Place, Lowered, Start, Ends, Cuts, Cost, Pieces) :-
    Place = place(View, _, Anchor, _, _),
    (   first_cut(Place, left, Start, First, FirstCost, Parts),
        maplist(may_start, Parts, Lowered),
        member(End, Ends),
        Offset is End - Start,
        Side = right
    ;   Start > 0,
        limit(2, member(End, Ends)),
        first_cut(Place, right, End, First, FirstCost, Parts),
        First \== [],
        Offset = Start,
        Side = left
    ),
    nth1(Anchor, Parts, Part),
    memo(View, cuts(Side, Part, Offset), Seconds, findall(Price-Cut, cut(Side, Part, Offset, Cut, Price), Seconds)),
    member(SecondCost-Second, Seconds),
    (   Side == left -> Second = [Step|_], from_the_end(Step) ; true ),
    append(First, Second, Cuts),
    Cuts \== [],
    (   Parts = [_, Other|_], Lowered = [_, Its|_] -> cut_by(Second, Other, Tried), starts(Tried, Its) ; true ),
    maplist(cut_by(Second), Parts, Pieces),
    Cost is FirstCost + SecondCost.

% The columns, and texts that are a whole column cleaned, such as its digits alone.
cut_source(View, Source, Values) :- known_column(View, Source, Values).
cut_source(View, Source, Values) :-
    limit(2, ( known(View, text, Source, Values),
               source_cost(Source, Cost),
               Cost > 0, Cost < 3.5,
               Values = [Text|_],
               string_length(Text, Length), Length >= 5,
               number_string(_, Text),
               \+ ( known_column(View, _, [Column|_]), sub_string(Column, _, _, _, Text) ) )).

% Ends are the offsets at which a piece from Start may end, the longest first. Long matches come first too.
place(Text, Edges, Wanted, Start, Ends) :-
    sub_string(Wanted, 0, 1, _, First),
    findall(Rank-(At-Length),
            ( limit(200, sub_string(Text, At, 1, _, First)),
              common_length(Text, At, Wanted, 1, Length),
              (   memberchk(At, Edges) -> Rank is -Length - 2
              ;   ( Length >= 2 ; string_length(Text, Size), Size =< 16 ) -> Rank is -Length
              ) ),
            Places),
    keysort(Places, Longest),
    member(_-(Start-Length), Longest),
    Reach is Start + Length,
    run_edges(Wanted, Breaks),
    (   pattern_span(alphanumeric, 1, Wanted, Marks, _), Marks < Length -> Least is Marks + 1 ; Least = Length ),
    findall(End,
            ( between(Least, Length, Taken), End is Start + Taken,
              once(( End =:= Reach ; memberchk(End, Edges) ; memberchk(Taken, Breaks) ; Taken =< 4 )) ),
            Rising),
    reverse(Rising, Falling),
    (   Falling = [A, B, C, D|Shorter], append(_, [X, Y, Z], Shorter) -> Ends = [A, B, C, D, X, Y, Z] ; Ends = Falling ).

common_length(Text, At, Wanted, Length0, Length) :-
    Next is Length0 + 1,
    Index is At + Next,
    (   string_code(Next, Wanted, Code), string_code(Index, Text, Code)
    ->  common_length(Text, At, Wanted, Next, Length)
    ;   Length = Length0
    ).

starts(Piece, Tail) :- string_lower(Piece, Lower), sub_string(Tail, 0, _, _, Lower).

may_start(Part, Tail) :-
    (   ( Tail == "" ; Part == "" )
    ->  true
    ;   sub_string(Part, 0, 1, _, First), string_lower(First, Lower), sub_string(Tail, 0, 1, _, Lower)
    ).

% Cuts that do the same on every row are one. Those that fail on rows with no example come last.
first_cut(place(View, Program, Anchor, Values, Others), Side, Offset, Steps, Cost, Parts) :-
    memo(View, first_cuts(Program, Anchor, Side, Offset), Cuts, first_cuts(Anchor, Values, Others, Side, Offset, Cuts)),
    member(cut(Steps, Cost, Parts), Cuts).

first_cuts(Anchor, Values, Others, Side, Offset, Cuts) :-
    nth1(Anchor, Values, Text),
    findall(Rank-((Parts-Elsewhere)-cut(Steps, Cost, Parts)),
            ( cut(Side, Text, Offset, Steps, Cost),
              maplist(cut_by(Steps), Values, Parts),
              foldl(cut_other(Steps), Others, Elsewhere, 0, Failures),
              foldl(add_step_cost, Steps, Cost, Whole),
              Rank is Whole + min(3, Failures) ),
            Found),
    keysort(Found, Ranked),
    most_first_cuts(Most),
    findall(Cut, limit(Most, distinct(Behavior, member(_-(Behavior-Cut), Ranked))), Cuts).

add_step_cost(Step, Cost0, Cost) :- once(declared(Step, _, _, _, Own, _)), Cost is Cost0 + Own.

cut_other(Steps, Value, Part, Failures0, Failures) :-
    (   Value \== none, cut_by(Steps, Value, Found)
    ->  Part = Found, Failures = Failures0
    ;   Part = none, Failures is Failures0 + 1
    ).

cut_by([], Text, Text).
cut_by([Step|Steps], Text, Part) :- call(Step, Text, Next), cut_by(Steps, Next, Part).

from_the_end(last_chars(_)).
from_the_end(Step) :- Step =.. [_, _, N], N < 0.

%   cut(+Side, +Text, +Offset, -Steps, -Cost) is nondet.
%
%   Steps take off the left or the right of Text, at Offset.

cut(Side, Text, Offset, Steps, Cost) :-
    string_length(Text, Length),
    (   whole(Side, Length, Offset)
    ->  Steps = [], Cost = 0
    ;   run_edges(Text, Edges),
        (   Steps = [Step], cut_at(Side, Text, Edges, Offset, Step, Cost)
        ;   past_spaces(Side, Text, Offset, Wider),
            (   whole(Side, Length, Wider)
            ->  Steps = [trim], Cost = 0
            ;   Steps = [Step, trim], cut_at(Side, Text, Edges, Wider, Step, Cost), Step =.. [_, Pattern, _],
                ( string(Pattern) -> true ; Pattern == digits )
            )
        )
    ).
cut(Side, Text, Offset, [Step], Cost) :-
    % Nothing need be cut off this example, but its last run may be followed by more in another.
    string_length(Text, Length),
    whole(Side, Length, Offset),
    Side == right,
    member(Class, [digits, letters, numeral]),
    pattern_spans(Class, Text, [0-Length]),
    pattern_class(Class, Cost),
    Step = text_through(Class, 1).

whole(left, _, 0).
whole(right, Length, Length).

past_spaces(Side, Text, Offset, Wider) :-
    pattern_spans(spaces, Text, Spans),
    (   Side == left -> memberchk(Wider-Offset, Spans) ; memberchk(Offset-Wider, Spans) ).

cut_at(Side, Text, _, Offset, Step, Cost) :-
    string_length(Text, Length),
    Rest is Length - Offset,
    member(Side-Step-Count,
           [ left-skip_chars(Offset)-Offset, left-last_chars(Rest)-Rest,
             right-first_chars(Offset)-Offset, right-chop_chars(Rest)-Rest ]),
    Cost is 0.7*log(Count) + 0.03*Count.
cut_at(Side, Text, Edges, Offset, Step, Cost) :-
    landmark(Text, Edges, Offset, Pattern, Span, Touch, PatternCost),
    pattern_spans(Pattern, Text, Spans),
    once(nth1(Index, Spans, Span)),
    length(Spans, Count),
    place_of(Index, Count, N, PlaceCost),
    abs(N) =< 12,
    pattern_cut(Side, Touch, Pattern, N, Step),
    Cost is PatternCost + PlaceCost.

% Touch says which end of the landmark is at the offset.
pattern_cut(left,  end,   Pattern, N, text_after(Pattern, N)).
pattern_cut(left,  end,   Pattern, N, text_past(Pattern, N)) :- abs(N) =:= 1, string(Pattern).
pattern_cut(left,  start, Pattern, N, text_from(Pattern, N)).
pattern_cut(right, start, Pattern, N, text_before(Pattern, N)).
pattern_cut(right, start, Pattern, N, text_until(Pattern, N)) :- ( abs(N) =:= 1 -> true ; N > 1, Pattern == " " ).
pattern_cut(right, end,   Pattern, N, text_through(Pattern, N)).

landmark(Text, _, Offset, Class, Span, Touch, Cost) :-
    pattern_class(Class, Cost),
    pattern_spans(Class, Text, Spans),
    member(Touch-Span, [end-(_-Offset), start-(Offset-_)]),
    memberchk(Span, Spans).
landmark(Text, Edges, Offset, Literal, Start-End, Touch, Cost) :-
    append(Before, [Offset|After], Edges),
    (   Touch = end, End = Offset, reverse(Before, Nearest), limit(4, member(Start, Nearest))
    ;   Touch = start, Start = Offset, limit(3, member(End, After))
    ),
    Length is End - Start,
    sub_string(Text, Start, Length, _, Literal),
    literal_cost(Literal, Cost),
    Cost < 4.5.
