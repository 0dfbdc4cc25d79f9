:- module(cellogic_number_bands,
          [ number_band/7               % +Width, +Origin, +Ends, +Look, +Separator, +Number, -Text
          ]).
:- encoding(utf8).
:- use_module(library(apply), [maplist/3, maplist/4]).
:- use_module(library(lists), [append/2, append/3, member/2, min_list/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../../synthesis/registry').
:- use_module(arithmetic).
:- use_module(decimals).
:- use_module(scanning).
:- use_module(writing).
:- background(numbers).

/** <module> The band that holds a number: 80-90, 81-90 or 80-89 */

primitive(number_band(Width, Origin, _, _, _), [number], text, 2.2, English) :-
    (   Origin == 0 -> English = ["the band of width", Width, "that holds", input]
    ;   English = ["the band of width", Width, "from", Origin, "that holds", input]
    ).

%!  number_band(+Width, +Origin, +Ends, +Look, +Separator, +Number, -Text) is semidet.
%
%   Bands start at Origin and every Width from it. Ends says which a band holds:
%   `lower`, `upper`, or `both(Gap)`, where it stops Gap before the next. Look is
%   `look(Places, Group)`: the fewest decimals, and the mark between thousands.

number_band(Width, Origin, Ends, look(Places, Group), Separator, Number, Text) :-
    band_of(Width, Origin, Ends, Number, Low, High),
    maplist(at_least_decimals(Places), [Low, High], Plain),
    maplist(number_marks(Group, "."), Plain, [From, To]),
    atomics_to_string([From, Separator, To], Text).

band_of(Width, Origin, Ends, Number, Low, High) :-
    subtract_number(Origin, Number, Shifted),
    (   Ends == upper
    ->  round_to(up, Width, Shifted, Top), subtract_number(Width, Top, Bottom)
    ;   round_to(down, Width, Shifted, Bottom)
    ),
    add_number(Origin, Bottom, Low),
    add_number(Width, Low, Next),
    ( Ends = both(Gap) -> subtract_number(Gap, Next, High) ; High = Next ).

backward(View, Tails, [Source], [number_band(Width, Origin, Ends, look(Places, Group), Separator)], Cost) :-
    maplist(written_band(Separator), Tails, Bands, Numerals),
    Bands = [Low-High|_],
    High > Low,
    limit(8, known(View, number, Source, Numbers)),
    maplist(lies_in, Numbers, Bands),
    append(Numerals, Written),
    look(Written, Places, Group),
    ends(Low, High, Ends, Gap, EndsCost),
    Size is High - Low + Gap,
    digit_count(Size, Digits),
    Digits =< 3,
    combine_numbers(remainder, Low, Size, Start),
    ( Start =:= 0 -> StartCost = 0 ; Start =:= Gap -> StartCost = 0.3 ; StartCost = 2.5 ),
    ( denominator(10^12 rdiv Size) =:= 1 -> SizeCost = 0.5 ; SizeCost is 1.5*Digits ),
    maplist(number_parameter, [Size, Start], [Width, Origin]),
    spread_cost(Source, Size, Start, SpreadCost),
    Cost is EndsCost + StartCost + SizeCost + SpreadCost.

% People choose bands that tell their rows apart.
spread_cost(Source, Size, Start, Cost) :-
    source_others(Source, Others),
    findall(Index, ( member(Number, Others), Number \== none, Index is floor((Number - Start) rdiv Size) ), Indices),
    sort(Indices, Distinct),
    ( length(Indices, Count), Count >= 8, \+ Distinct = [_, _, _|_] -> Cost = 1.5 ; Cost = 0 ).

lies_in(Number, Low-High) :- Low =< Number, Number < High + 1.

ends(_, _, lower, 0, 0).
ends(_, _, upper, 0, 1.6).
ends(Low, High, both(Parameter), Gap, 0) :-
    once(( between(0, 6, Places), Gap is 1 rdiv 10^Places, denominator(Low rdiv Gap) + denominator(High rdiv Gap) =:= 2 )),
    number_parameter(Gap, Parameter).

written_band(Separator, Tail, Low-High, [From, To]) :-
    string_code(1, Tail, First),
    ( First == 0'- -> true ; between(0'0, 0'9, First) ),
    string_codes(Tail, Codes),
    once(band(Low, From, Marks, High, To, Codes, _)),
    string_codes(Separator, Marks),
    split_string(Separator, "", " $€£%", [Mark]),
    memberchk(Mark, ["-", "–", "—", "to", "..", "~", ",", "<"]).

band(Low, From, Marks, High, To) --> end(Low, From), separator(6, Marks), end(High, To).

end(Value, Numeral, Codes, Rest) :-
    ( Codes = [0'-|Unsigned] -> Sign = -1 ; Sign = 1, Unsigned = Codes ),
    digit_run([_|_], Unsigned, _),
    numeral(point, Size, Unsigned, Rest),
    Value is Sign*Size,
    append(Own, Rest, Codes),
    !,
    string_codes(Numeral, Own).

separator(Room, [Code|Codes]) -->
    { Room > 0, Left is Room - 1 }, [Code], { \+ between(0'0, 0'9, Code) },
    ( { Codes = [] } ; separator(Left, Codes) ).

look(Numerals, Places, Group) :-
    ( member(Numeral, Numerals), sub_string(Numeral, _, _, _, ",") -> Group = "," ; Group = "" ),
    maplist(places, Numerals, Counts),
    min_list(Counts, Least),
    ( member(Spare, Numerals), places(Spare, Least), sub_string(Spare, _, 1, 0, "0") -> Places = Least ; Places = 0 ).

places(Numeral, Places) :- ( sub_string(Numeral, _, 1, After, ".") -> Places = After ; Places = 0 ).
