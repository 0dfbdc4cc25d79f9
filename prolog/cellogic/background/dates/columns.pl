:- module(cellogic_date_columns, []).
:- use_module(library(apply), [exclude/3, include/3, maplist/3]).
:- use_module(library(lists), [append/3, max_member/2, member/2, memberchk/2]).
:- use_module('../../synthesis/registry').
:- use_module('../facts/date_names').
:- use_module(grammar).
:- use_module(reading).
:- use_module(writing, [write_date/3]).
:- background(dates).
:- set_prolog_flag(optimise, true).

/** <module> Which readers suit a column

A column has one order of day and month. A stray row in another order stays empty,
unless the examples, or the column's own mix of layouts, show that orders are mixed.
*/

forward(text, Values, Wanted, Step, Cost) :-
    first_few(40, Values, Sample0),
    exclude(==(""), Sample0, Sample),
    first_few(3, Sample, Leading),
    maplist(leading_tokens, Leading, Tokens),
    reader(Tokens, Sample, Values, Wanted, Step, Cost).
forward(date, [Moment|_], Wanted, date_part(Part), 0.5) :-
    once(( member(Output, Wanted), Output \== "" )),
    leading_tokens(Output, Tokens),
    \+ tokens_parts(Tokens, _, time(_, _, _, _, _)),
    include(is_number, Tokens, Numbers),
    (   arg(7, Moment, elapsed) -> Numbers = [_|_], Part = length_in_hours
    ;   ( Numbers = [_] ; Numbers = [_, _] ),
        member(Part, [year, month, day, hour, minute, second])
    ).
% A name that is cut to a letter or two.
forward(date, [Moment|_], [Output|_], write_date(Pattern), 0.5) :-
    string_length(Output, Length), between(1, 2, Length),
    member(Pattern, ["{Weekday}", "{Month}"]),
    write_date(Pattern, Moment, Name),
    sub_atom_icasechk(Name, 0, Output).

is_number(n(_, _)).

leading_tokens(Text, Tokens) :-
    ( sub_string(Text, 0, 300, _, Start) -> true ; Start = Text ), date_tokens(Start, Tokens).

first_few(Count, List, Few) :- length(Prefix, Count), ( append(Prefix, _, List) -> Few = Prefix ; Few = List ).

reader(Leading, Sample, Values, Wanted, Step, Cost) :-
    once(( member(Tokens, Leading), tokens_parts(Tokens, Date, _) )),
    (   Date = digits(_, Width), Width < 8 -> some_wanted(Wanted, not_a_number), chance_cost(Sample, Doubt)
    ;   Date = ymd(Year, none, none) -> between(1500, 2499, Year), chance_cost(Sample, Doubt)
    ;   Date = pair(_, _) -> Doubt = 2.0
    ;   Doubt = 0
    ),
    column_order(Sample, Values, Wanted, Order, OrderCost),
    Cost is Doubt + OrderCost,
    (   Step = read_date(Order)
    ;   past_first(Tokens, Rest), Rest = [_, _|_], tokens_parts(Rest, _, _), Step = read_second_date(Order)
    ).
reader(_, Sample, Values, Wanted, read_serial_date(Order), Cost) :-
    some_wanted(Wanted, calendar_like),
    once(( member(Text, Sample), date_tokens(Text, Tokens), decimal(Serial, Tokens, []),
           ( Serial < 1 ; Serial > 10000, Serial < 80000 ) )),
    exclude(plain_number, Sample, Written),
    ( Written == [] -> Order = unambiguous, Cost = 0 ; column_order(Written, Values, [], Order, Cost) ).
reader(Leading, _, _, Wanted, read_number_as(Meaning), Cost) :-
    once(( member(Tokens, Leading), decimal(Number, Tokens, []) )),
    number_meaning(Number, Meaning, Needs, Cost),
    some_wanted(Wanted, Needs).
reader(Leading, Sample, _, Wanted, read_calendar(time), 1.2) :-
    once(( member(Tokens, Leading),
           (   decimal(_, Tokens, Rest), ( Rest == [] ; Rest = [w(_)] ), some_wanted(Wanted, clock_like)
           ;   tokens_parts(Tokens, none, _), member(Text, Sample), plain_number(Text)
           ) )).
% Among times such as 227 and 1825, a 15 has lost its leading zeros.
reader(_, Sample, _, Wanted, read_calendar(hours_and_minutes), 1.1) :-
    forall(member(Text, Sample), read_calendar(hours_and_minutes, Text, _)),
    once(( member(Long, Sample), string_length(Long, Length), Length > 2 )),
    some_wanted(Wanted, clock_like).
reader(Leading, Sample, _, _, read_calendar(Kind), Cost) :-
    ( forall(member(Text, Sample), read_calendar(time, Text, _)) -> Elapsed = 1.9 ; Elapsed = 1.0 ),
    member(Kind-Cost, [duration-Elapsed, weekday-(-0.6), month-0.5]),
    once(( member(Tokens, Leading), mentions(Kind, Tokens) )).

% One bare number may look like a date by chance, and a whole column hardly does.
chance_cost(Sample, Cost) :-
    (   Sample = [_, _, _, _|_],
        forall(member(Text, Sample), ( read_date(mostly(day_first), Text, Moment), arg(1, Moment, Year), integer(Year),
                                       between(1500, 2499, Year) ))
    ->  Cost = 0.5
    ;   Cost = 1.5
    ).

mentions(duration, Tokens) :-
    \+ ( tokens_parts(Tokens, Date, Time), ( Date \== none ; \+ arg(4, Time, none) ) ),
    append(_, Rest, Tokens), duration(_, Rest, _).
mentions(weekday, Tokens) :- member(w(Word), Tokens), weekday_word(Word, _).
mentions(month, Tokens) :- member(w(Word), Tokens), month_word(Word, _).

number_meaning(Number, unix_seconds, calendar_like, 0) :- Number >= 10^8, Number < 10^10.
number_meaning(Number, unix_milliseconds, calendar_like, 0) :- Number >= 10^11, Number < 10^13.
number_meaning(Number, year_month, calendar_like, 0) :- Number > 190000, Number < 220000.
number_meaning(Number, year_day, calendar_like, 1) :- Number > 1000, Number < 2200000.
number_meaning(Number, month, month_like, 0) :- Number =< 12.
number_meaning(_, Unit, duration_like, Cost) :- member(Unit-Cost, [seconds-0, minutes-0, hours-0.2, days-1]).

plain_number(Text) :-
    split_string(Text, "", "0123456789. ", [""]), split_string(Text, ".", "", Parts), \+ Parts = [_, _, _|_].

some_wanted(Wanted, Look) :-
    first_few(3, Wanted, Few),
    member(Output, Few),
    leading_tokens(Output, Tokens),
    looks(Look, Tokens), !.

looks(not_a_number, Tokens) :- \+ decimal(_, Tokens, []).
looks(calendar_like, Tokens) :- tokens_parts(Tokens, _, _) ; looks(month_like, Tokens) ; mentions(weekday, Tokens).
looks(month_like, Tokens) :- mentions(month, Tokens) ; Tokens = [w(q), n(_, 1)|_].
looks(clock_like, Tokens) :- tokens_parts(Tokens, _, time(_, _, _, _, _)).
looks(duration_like, Tokens) :- duration(_, Tokens, Rest), Tokens \= [_, _|Rest].

%   column_order(+Sample, +Values, +Wanted, -Order, -Cost) is nondet.

column_order(Sample, Values, Wanted, Order, Cost) :-
    maplist(written_date, Sample, Dates),
    parts_order(Dates, Values, Wanted, Inner, Own),
    (   last_short_year(Inner, Dates, Wanted, Last, Gap)
    ->  (   Order = until(Last, Inner), Cost is Own + max(0, Gap)
        ;   Order = Inner, Cost is Own + max(0, -Gap)
        )
    ;   Order = Inner, Cost = Own
    ).

% '25 is 1925 where an example says so. '40 may be 1940, and likely is among other old dates.
last_short_year(Order, Dates, Wanted, Last, Gap) :-
    include(short_year, Dates, Short),
    findall(Year, ( member(Date, Short), date_year(Order, Date, Year) ), Years),
    (   member(Year, Years), Year >= 2000, Earlier is Year - 100,
        member(Output, Wanted), sub_atom(Output, _, _, _, Earlier)
    ->  ( Year >= 2030 -> Last = 2029 ; Last = 1999 ), Gap = 0.3
    ;   member(Year, Years), Year >= 2030
    ->  Last = 2029,
        ( member(Date, Dates), date_year(Order, Date, Old), Old < 1980 -> Gap = -0.3 ; Gap = 1.2 )
    ).

date_year(Order, Date, Year) :- parts_moment(Order, Date, none, Moment), arg(1, Moment, Year), integer(Year).

parts_order(Dates, Values, Wanted, Order, Cost) :-
    include(needs_order, Dates, Open),
    (   Open == []
    ->  (   length(Values, Rows), Rows > 40, member(Order-Cost, [month_first-0.1, day_first-0.1])
        ;   Order = unambiguous, Cost = 0
        )
    ;   findall(Count-Each,
                ( order_cost(Each, Open, _), include(reads(Each), Open, Read), length(Read, Count) ),
                Votes),
        max_member(Most-Best, Votes),
        order_cost(Usual, Open, Prior),
        memberchk(Own-Usual, Votes), Own > 0,
        (   Order = Usual, Cost = Prior
        ;   length(Wanted, Examples), first_few(Examples, Dates, Shown),
            mixed_orders(Best, Open, Shown),
            Order = mostly(Usual),
            ( Own == Most -> Cost is Prior - 0.2 ; Cost is Prior + 0.8 )
        )
    ).

written_date(Text, Date) :- leading_tokens(Text, Tokens), ( tokens_parts(Tokens, Date, _) -> true ; Date = none ).

needs_order(numbers(_, _, _, _)).
needs_order(pair(_, _)).
needs_order(named(_, _, n(_, 2))).
needs_order(digits(Value, Width)) :- Width =< 8, \+ ( Width == 8, Year is Value // 10000, reads_as_year(Value, Year) ).

reads_as_year(Value, Year) :- parts_moment(year_first, digits(Value, 8), none, Moment), arg(1, Moment, Year).

reads(Order, Date) :- parts_moment(Order, Date, none, _).

% Slashes lean to the American order, and other marks to the European.
order_cost(day_first, [Date|_], Cost) :- ( slashed(Date) -> Cost = 0.1 ; Cost = 0 ).
order_cost(month_first, [Date|_], Cost) :-
    ( slashed(Date) -> Cost = 0 ; Date = numbers(_, _, _, 0'.) -> Cost = 2.5 ; Cost = 0.2 ).
order_cost(year_first, [Date|_], Cost) :- ( Date = digits(_, _) -> Cost = 0.6 ; Cost = 2.5 ).

slashed(numbers(_, _, _, 0'/)).
slashed(pair(_, _)).

mixed_orders(Best, Open, Shown) :-
    exclude(reads(Best), Open, Unread),
    include(reads(mostly(Best)), Unread, Strays),
    (   member(Date, Shown), memberchk(Date, Strays)
    ;   Strays = [_|_], member(numbers(_, _, _, Mark), Open), member(numbers(_, _, _, Other), Strays), Mark \== Other
    ;   length(Strays, Count), length(Open, All), Count >= 2, 4 * Count >= All
    ),
    !.
