:- module(cellogic_wrangle_spans,
          [ spread_direction/2,         % ?Direction, ?English
            spread_labels/3             % +Direction, +Lines, -Spread
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, last/2, member/2, nth1/3, reverse/2]).
:- use_module('../../grid', [cell_text/2]).
:- set_prolog_flag(optimise, true).

/** <module> Which rows or columns an outer label stands for

A line is the labels of one row or column, outermost first. An outer label is
written once for its span: at the start, at the end, or somewhere between.
*/

%!  spread_direction(?Direction, ?English) is nondet.

spread_direction(forward, "that it starts").
spread_direction(backward, "that it ends").
spread_direction(evenly, "of its equal share").
spread_direction(centered, "that it is in the middle of").

%!  spread_labels(+Direction, +Lines, -Spread) is det.
%
%   Spread has each outer label in every line of its span. No span crosses one of
%   an outer level, and a line with no label at all stays so.

spread_labels(backward, Lines, Spread) :-
    !,
    reverse(Lines, Reversed),
    spread_labels(forward, Reversed, Done),
    reverse(Done, Spread).
spread_labels(Direction, Lines, Spread) :-
    (   Lines = [[_, _|_]|_]
    ->  spans(Direction, Lines, Spans),
        foldl(spread_span(Direction), Spans, Spread, [])
    ;   Spread = Lines
    ).

spread_span(Direction, Span, Spread, Tail) :-
    (   member([Label|_], Span), Label \== blank -> true ; Label = blank ),
    maplist(inner_labels, Span, Inner),
    spread_labels(Direction, Inner, Done),
    foldl(labelled(Label), Span, Done, Spread, Tail).

inner_labels([_|Inner], Inner).

labelled(Label, [Own|_], Inner, [[Outer|Inner]|Lines], Lines) :-
    (   Own == blank, \+ maplist(==(blank), Inner) -> Outer = Label ; Outer = Own ).

spans(forward, Lines, Spans) :- runs(Lines, outer_starts, Spans).
spans(Direction, Lines, Spans) :-
    memberchk(Direction, [evenly, centered]),
    (   runs(Lines, inner_recurs, Spans), Spans = [_, _|_], maplist(has_one_label, Spans)
    ->  true
    ;   findall(Place, nth1(Place, Lines, [cell(_, _, _, _)|_]), Places),
        Places = [_, _|_]
    ->  length(Lines, Count),
        once(( Direction == evenly, even_ends(Places, Count, Ends)
             ; centered_ends(Places, Count, Ends)
             ; halfway_ends(Places, Count, Ends) )),
        cut_at(Ends, 0, Lines, Spans)
    ;   Spans = [Lines]
    ).

runs([], _, []).
runs([First|Lines], Starts, [[First|Run]|Runs]) :- run(Lines, Starts, First, Run, Rest), runs(Rest, Starts, Runs).

run(Lines, Starts, First, Run, Rest) :-
    (   Lines = [Line|More], \+ call(Starts, First, Line)
    ->  Run = [Line|Others], run(More, Starts, First, Others, Rest)
    ;   Run = [], Rest = Lines
    ).

outer_starts([First|_], [cell(Text, _, _, _)|_]) :- \+ cell_text(First, Text).

inner_recurs(First, Line) :- last(First, cell(Text, _, _, _)), last(Line, cell(Text, _, _, _)).

has_one_label(Span) :- findall(Text, member([cell(Text, _, _, _)|_], Span), Texts), sort(Texts, [_]).

% Each label has the same place in its span.
even_ends([First, Second|Places], Count, Ends) :-
    Length is Second - First,
    First =< Length,
    forall(nth1(N, Places, Place), Place =:= Second + N*Length),
    findall(End, ( nth1(N, [Second|Places], _), End is N*Length ), Inner),
    last(Inner, Before),
    Count =:= Before + Length,
    append(Inner, [Count], Ends).

% A span of even length has two middles, and people mostly take the first. Spans tend to be of like length.
centered_ends(Places, Count, Ends) :-
    foldl(longer_fits, Places, [0-[0]], Fits),
    memberchk(_-[Count|Earlier], Fits),
    reverse([Count|Earlier], [0|Ends]).

longer_fits(Place, Fits0, Fits) :-
    foldl(longer_fit(Place), Fits0, Longer, []),
    keysort(Longer, Ranked),
    length(Ranked, Count),
    Kept is min(Count, 12),
    length(Fits, Kept),
    append(Fits, _, Ranked).

longer_fit(Place, Cost-Ends, Fits, Tail) :-
    Ends = [Before|_],
    Odd is 2*Place - Before - 1, Long is Odd + 1, Short is Odd - 1,
    maplist(unevenness(Ends), [Odd, Long, Short], [A, B, C]),
    Exact is Cost + A, Early is Cost + 2 + B, Late is Cost + 3 + C,
    (   Before >= Place -> Fits = Tail
    ;   Short < Place -> Fits = [Exact-[Odd|Ends], Early-[Long|Ends]|Tail]
    ;   Fits = [Exact-[Odd|Ends], Early-[Long|Ends], Late-[Short|Ends]|Tail]
    ).

unevenness(Ends, End, Cost) :- ( Ends = [Before, Earlier|_] -> Cost is abs(End - 2*Before + Earlier) ; Cost = 0 ).

halfway_ends([_], Count, [Count]) :- !.
halfway_ends([Place, Next|Places], Count, [End|Ends]) :-
    End is (Place + Next) // 2,
    halfway_ends([Next|Places], Count, Ends).

cut_at([], _, _, []).
cut_at([End|Ends], Before, Lines, [Span|Spans]) :-
    Length is End - Before,
    length(Span, Length),
    append(Span, Rest, Lines),
    cut_at(Ends, End, Rest, Spans).
