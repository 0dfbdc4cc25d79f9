:- module(cellogic_number_displays,
          [ fraction_text/3,            % +Style, +Number, -Text
            nearest_fraction/3,         % +Limit, +Number, -Fraction
            number_in_parts/6,          % +Sizes, +Separators, +Widths, +Places, +Number, -Text
            compact_number/6            % +Base, +Suffixes, +Least, +Most, +Number, -Text
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, last/2, max_list/2, member/2, min_list/2, nth0/3, nth1/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../../synthesis/registry').
:- use_module(arithmetic).
:- use_module(decimals).
:- use_module(scanning).
:- use_module(writing).
:- background(numbers).
:- set_prolog_flag(optimise, true).

/** <module> One number shown as several parts: 1 1/2, 1:35 and 1.2K

Each is a single step, so that its parts agree: 59.9 seconds carry into the minute.
*/

primitive(fraction_text(Style), [number], text, 2.0, English) :-
    ( Style == mixed -> English = [input, "as a whole number and a fraction"] ; English = [input, "as a fraction"] ).
primitive(nearest_fraction(Limit), [number], number, 1.0, [input, "rounded to a fraction over at most", Limit]).
primitive(number_in_parts(Sizes, _, _, _), [number], text, 2.5, [input, "in parts of", Listed]) :-
    ( is_list(Sizes), ground(Sizes) -> atomic_list_concat(Sizes, ' and ', Listed) ; Listed = "several sizes" ).
primitive(compact_number(Base, _, _, _), [number], text, 2.2, [input, "shortened by powers of", Base]).

%!  fraction_text(+Style, +Number, -Text) is det.
%
%   4.5 is 9/2 in the style `improper`, and 4 1/2 in `mixed`.

fraction_text(Style, Number, Text) :-
    rational(Number, Above, Below),
    Whole is truncate(Number),
    (   Below == 1 -> Parts = [Above]
    ;   Style == mixed, Whole \== 0 -> Left is abs(Above) mod Below, Parts = [Whole, " ", Left, "/", Below]
    ;   Parts = [Above, "/", Below]
    ),
    atomics_to_string(Parts, Text).

%!  nearest_fraction(+Limit, +Number, -Fraction) is semidet.
%
%   Fraction is the nearest whose denominator is at most Limit.

nearest_fraction(Limit, Number, Fraction) :-
    small_count(Limit),
    findall(Error-Near,
            ( between(1, Limit, Below), Near is round(Number*Below) rdiv Below, Error is abs(Near - Number) ),
            Pairs),
    keysort(Pairs, [_-Fraction|_]).

%!  number_in_parts(+Sizes, +Separators, +Widths, +Places, +Number, -Text) is semidet.
%
%   Number counts the smallest unit, and Sizes says how many of each part make
%   the one before it. With [60, 60], 3725 is 1:02:05. The last part has Places decimals.

number_in_parts(Sizes, Separators, Widths, Places, Number, Text) :-
    small_count(Places),
    maplist(is_size, Sizes),
    round_places(Places, Number, Rounded),
    Size is abs(Rounded),
    parts(Sizes, Separators, Widths, Places, Size, Parts),
    ( Rounded < 0 -> atomics_to_string(["-"|Parts], Text) ; atomics_to_string(Parts, Text) ).

is_size(Size) :- integer(Size), Size > 1.

parts([], [], [Width], Places, Number, [Text]) :- fixed_decimals(Places, Number, Plain), pad_whole(Width, "0", Plain, Text).
parts([Size|Sizes], [Separator|Separators], [Width|Widths], Places, Number, [Text, Separator|Parts]) :-
    foldl(multiply_by, Sizes, Size, Unit),
    Count is floor(Number rdiv Unit),
    Left is Number - Count*Unit,
    parts([], [], [Width], 0, Count, [Text]),
    parts(Sizes, Separators, Widths, Places, Left, Parts).

%!  compact_number(+Base, +Suffixes, +Least, +Most, +Number, -Text) is semidet.
%
%   Suffixes name the powers of Base, from the 0th, which gets no spare zeros.

compact_number(Base, Suffixes, Least, Most, Number, Text) :-
    is_size(Base), small_count(Most),
    compact(Suffixes, Base, 0, Least, Most, Number, Text).

compact([Suffix|Larger], Base, Fewest, Least, Most, Number, Text) :-
    round_places(Most, Number, Rounded),
    (   Larger \== [], abs(Rounded) >= Base
    ->  Smaller is Number rdiv Base, compact(Larger, Base, Least, Least, Most, Smaller, Text)
    ;   decimals_between(Fewest, Most, Number, Digits), string_concat(Digits, Suffix, Text)
    ).

                 /*******************************
                 *           PROPOSALS          *
                 *******************************/

backward(View, Tails, [Source], Steps, Cost) :-
    maplist(starts_numeral, Tails),
    once(known(View, number, _, _)),
    maplist(string_codes, Tails, Texts),
    display(Texts, Steps, Cost),
    limit(8, known(View, number, Source, Numbers)),
    maplist(begins(Steps), Numbers, Tails).

starts_numeral(Tail) :- string_code(1, Tail, Code), ( Code == 0'- -> true ; Code >= 0'0, Code =< 0'9 ).

begins(Steps, Number, Tail) :- foldl(call, Steps, Number, Text), sub_string(Tail, 0, _, _, Text).

display(Texts, Steps, Cost) :-
    once(( member(Text, Texts), fraction(Below, Text, _) )),
    member(Style-StyleCost, [mixed-0, improper-0.1]),
    (   Rounding = [], Price = 0
    ;   member(Limit-Price, [9-0.5, 99-0.8]), Below =< Limit, Rounding = [nearest_fraction(Limit)]
    ;   member(Step-Price, [0.25-1, 0.125-0.8, 0.0625-0.8, 0.03125-1.2, 0.015625-1.4]),
        memberchk(Below, [2, 4, 8, 16, 32, 64]), Below*Step =< 1, Rounding = [round_to(nearest, Step)]
    ),
    append(Rounding, [fraction_text(Style)], Steps),
    Cost is StyleCost + Price.
display(Texts, Steps, Cost) :-
    member(Count, [2, 3, 4]),
    maplist(written_parts(Count, Separators), Texts, Rows),
    layout(Sizes, Scalings, SizeCost),
    length([_|Sizes], Count),
    forall(member([_|Row], Rows), maplist(within, Row, Sizes)),
    findall(Width, ( between(1, Count, Place), part_width(Rows, Separators, Place, Width) ), Widths),
    Rows = [Parts|_], last(Parts, part(_, _, Places)),
    member(Scaling-ScaleCost, Scalings),
    append(Scaling, [number_in_parts(Sizes, Separators, Widths, Places)], Steps),
    Cost is SizeCost + ScaleCost.
display(Texts, [compact_number(Base, Suffixes, Least, Most)], Cost) :-
    maplist(suffixed, Texts, Counts, Endings),
    once(( member(Space-Word, Endings), Word \== "" )),
    suffixes(Names, Bases),
    Names = [Plain|Larger],
    forall(member(_-Written, Endings), memberchk(Written, Names)),
    findall(Places, ( nth0(At, Endings, _-Written), Written \== Plain, nth0(At, Counts, Places) ), Shown),
    min_list(Shown, Fewest), max_list(Shown, Seen),
    maplist(string_concat(Space), Larger, Spaced),
    ( Plain == "" -> Suffixes = [""|Spaced] ; string_concat(Space, Plain, First), Suffixes = [First|Spaced] ),
    member(Base-BaseCost, Bases),
    (   Fewest == Seen, Least = Seen, Most = Seen, Price = 0.2
    ;   Least = 0, member(Most, [1, 2, 3]), Most >= Seen, Price is 0.3*(Most - Seen) + 0.4*sign(Seen)
    ),
    Cost is BaseCost + Price.

fraction(Below) --> sign(_), figure(_), ( " ", figure(_) -> [] ; [] ), "/", figure(part(Below, _, _)), \+ "/".

sign(Sign) --> ( "-" -> { Sign = -1 } ; { Sign = 1 } ).

% part(Value, Width, Places), where Width is 1 unless zeros pad it.
figure(part(Value, Width, Places)) -->
    digit_run(Whole), { Whole \== [] },
    ( ".", digit_run(Decimals), { Decimals \== [] } -> [] ; { Decimals = [] } ),
    { append(Whole, Decimals, Digits), number_codes(Scaled, Digits), length(Decimals, Places),
      Value is Scaled rdiv 10^Places,
      ( Whole = [0'0, _|_] -> length(Whole, Width) ; Width = 1 ) }.

between_parts(Room, [Code|Codes]) -->
    { Room > 0, Left is Room - 1 }, [Code], { Code < 0'0 -> true ; Code > 0'9 },
    ( { Codes = [] } ; between_parts(Left, Codes) ).

written_parts(Count, Separators, Text, Parts) :-
    length(Parts, Count),
    sign(_, Text, Codes),
    once(separated(Parts, Separators, Codes, _)).

separated([Part], []) --> figure(Part).
separated([Part|Parts], [Separator|Separators]) -->
    figure(Part), between_parts(12, Codes), \+ \+ figure(_),
    { string_codes(Separator, Codes), \+ memberchk(Separator, ["-", "/", ","]) },
    separated(Parts, Separators).

within(part(Value, _, _), Size) :- Value < Size.

% Parts after a colon have two digits, even if no example shows a zero there.
part_width(Rows, Separators, Place, Width) :-
    findall(Seen, ( member(Row, Rows), nth1(Place, Row, part(_, Seen, _)) ), Widths),
    Previous is Place - 1,
    (   Previous > 0, nth1(Previous, Separators, ":"),
        \+ ( member(Row, Rows), nth1(Place, Row, part(Value, 1, _)), Value < 10 )
    ->  Width = 2
    ;   max_list(Widths, Width)
    ).

% layout(Sizes, Scalings, Cost): each scaling brings the input to the smallest part.
layout([60], [[]-0.5, [multiply_by(60)]-0.2, [divide_by(60)]-1.2, [divide_by(1000)]-1, [multiply_by(1440)]-1], 0).
layout([60, 60], [[]-0.5, [multiply_by(60)]-0.4, [multiply_by(3600)]-0,
                  [divide_by(1000)]-0.8, [multiply_by(86400)]-0.8], 0).
layout([12], [[]-0.5, [multiply_by(12)]-0.5, [divide_by(2.54)]-0.5, [divide_by(0.0254)]-0.5], 0.5).
layout([16], [[]-0.5, [multiply_by(16)]-0.5, [divide_by(28.349523125)]-1, [divide_by(0.028349523125)]-1], 1).
layout([14], [[]-0.5, [divide_by(0.45359237)]-0.5], 1.5).
layout([24], [[]-0.5, [multiply_by(24)]-0.5], 1).
layout([7], [[]-0.5], 1).
layout([24, 60], [[]-0.5, [multiply_by(60)]-0.5, [multiply_by(1440)]-0.5, [divide_by(60)]-1], 0.5).
layout([24, 60, 60], [[]-0.5, [multiply_by(60)]-0.5, [multiply_by(86400)]-0.5, [divide_by(1000)]-1], 0).

suffixed(Text, Places, Space-Word) :-
    sign(_, Text, Unsigned),
    figure(part(_, _, Places), Unsigned, After),
    ( After = [0'\s|Rest] -> Space = " " ; Space = "", Rest = After ),
    letters(Rest, Letters),
    string_codes(Word, Letters).

letters([Code|Codes], [Code|Letters]) :- letter_code(Code), !, letters(Codes, Letters).
letters(_, []).

suffixes(["", "K", "M", "B", "T"], [1000-0]).
suffixes(["", "k", "M", "B", "T"], [1000-0.2]).
suffixes(["", "k", "m", "bn", "tn"], [1000-0.5]).
suffixes(["", "k", "m", "b", "t"], [1000-0.7]).
suffixes(["", "k", "M", "G", "T", "P"], [1000-0.8]).
suffixes(["", "K", "M", "G", "T", "P"], [1024-0.8, 1000-1]).
suffixes(["", "thousand", "million", "billion", "trillion"], [1000-0.3]).
suffixes(["", "Thousand", "Million", "Billion", "Trillion"], [1000-0.5]).
suffixes([Plain, "KB", "MB", "GB", "TB", "PB", "EB"], [1024-Cost, 1000-Decimal]) :-
    member(Plain-Cost, ["B"-0, "bytes"-0.5, "Bytes"-0.6]), Decimal is Cost + 0.4.
suffixes([Plain, "kB", "MB", "GB", "TB", "PB", "EB"], [1000-0.7, 1024-1]) :- member(Plain, ["B", "bytes", "Bytes"]).
suffixes([Plain, "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"], [1024-0]) :- member(Plain, ["B", "bytes", "Bytes"]).
