:- module(cellogic_date_grammar,
          [ date_tokens/2,              % +Text, -Tokens
            tokens_parts/3,             % +Tokens, -Date, -Time
            past_first//0,
            zone_offset//1,             % -Seconds
            duration//1,                % -Seconds
            decimal//1                  % -Number
          ]).
:- encoding(utf8).
:- use_module(library(lists), [memberchk/2]).
:- use_module('../facts/date_names').
:- use_module('../facts/zone_abbreviations').
:- use_module('../letters', [char_class/2]).
:- use_module(calendar).
:- set_prolog_flag(optimise, true).

/** <module> The ways in which people write dates and times

The grammar says what was written, and reading.pl decides which day that is, if any.
A Date is `none` or one of:

    ymd(Year, Month, Day)       in a plain order; parts may be `none`
    numbers(A, B, C, Mark)      three numbers in an order that is yet to be settled
    pair(A, B)                  a day and a month, likewise
    named(A, Month, C)          a month's name between two numbers
    digits(Value, Width)        no marks between the parts
    week(Year, Week, Weekday), nth(Year, Month, Nth, Weekday), ordinal(Year, Day)

A Time is `none` or `time(Hour, Minute, Second, Half, Zone)`, where Half is `am`, `pm` or `none`.
*/

%!  date_tokens(+Text, -Tokens) is det.
%
%   A token is `n(Value, Width)`, `w(Word)` in small letters, or a mark's code. Spaces are dropped.

date_tokens(Text, Tokens) :- string_lower(Text, Lower), string_codes(Lower, Codes), tokens(Codes, Tokens).

tokens([], []).
tokens([Code|Codes], Tokens) :- char_class(Code, Class), token(Class, Code, Codes, Tokens).

token(digit, Code, Codes, [n(Value, Width)|Tokens]) :-
    First is Code - 0'0,
    digits(Codes, First, Value, 1, Width, Rest),
    tokens(Rest, Tokens).
token(lower, Code, Codes, [w(Word)|Tokens]) :-
    letters(Codes, Letters, Rest),
    atom_codes(Word, [Code|Letters]),
    tokens(Rest, Tokens).
token(upper, Code, Codes, Tokens) :- token(lower, Code, Codes, Tokens).
token(space, _, Codes, Tokens) :- tokens(Codes, Tokens).
token(other, Code, Codes, [Code|Tokens]) :- tokens(Codes, Tokens).

digits([Code|Codes], Value0, Value, Width0, Width, Rest) :-
    Code >= 0'0, Code =< 0'9, Width0 < 40, !,
    Value1 is 10 * Value0 + Code - 0'0,
    Width1 is Width0 + 1,
    digits(Codes, Value1, Value, Width1, Width, Rest).
digits(Rest, Value, Value, Width, Width, Rest).

letters([Code|Codes], [Code|Letters], Rest) :- char_class(Code, lower), !, letters(Codes, Letters, Rest).
letters(Rest, [], Rest).

%!  tokens_parts(+Tokens, -Date, -Time) is semidet.
%
%   The first date and the first time among Tokens. One of them is there.

tokens_parts(Tokens, Date, Time) :-
    (   alone(Date, Tokens, [])
    ->  Time = none
    ;   scan(Tokens, none, Date, none, Time),
        \+ ( Date == none, Time == none )
    ).

scan([], Date, Date, Time, Time) :- !.
scan(_, Date, Date, Time, Time) :- Date \== none, Time \== none, !.
scan(Tokens, Date0, Date, Time0, Time) :-
    (   Date0 == none, calendar_date(Date1, Tokens, Rest)
    ->  (   Time0 == none, time_after_date(Time, Rest, _)
        ->  Date = Date1
        ;   scan(Rest, Date1, Date, Time0, Time)
        )
    ;   Time0 == none, clock_time(Time1, Tokens, Rest)
    ->  (   Date0 = ymd(none, Month, Day), Rest = [n(Year, 4)|_]      % Jan 5 10:00:00 2020
        ->  Date = ymd(Year, Month, Day), Time = Time1
        ;   scan(Rest, Date0, Date, Time1, Time)
        )
    ;   skip(Tokens, Rest),
        scan(Rest, Date0, Date, Time0, Time)
    ).

%!  past_first// is semidet.
%
%   Everything up to the end of the first date or time, with the time that follows a date.

past_first --> calendar_date(_), !, ( ( [w(t)] ; [w(at)] ; optional(0',) ), clock_time(_) -> [] ; [] ).
past_first --> clock_time(_), !.
past_first --> skip, past_first.

% No date starts in the middle of a dotted number, such as an IP address.
skip --> [n(_, _), 0'., n(_, _)], !, dotted.
skip --> [_].

dotted --> [0'., n(_, _)], !, dotted.
dotted --> [].

% Forms too slight to be taken for a date inside other text.
alone(ymd(Year, none, none)) --> year(Year).
alone(digits(Value, Width)) --> [n(Value, Width)], { Width >= 5 }.
alone(ymd(Year, Month, none)) --> year(Year), date_mark(_), small(Month).
alone(ymd(Year, Month, none)) --> small(Month), date_mark(_), year(Year).
alone(ordinal(Year, Day)) --> year(Year), ( date_mark(_) ; [] ), [n(Day, Width)], { Width =< 3 }.
alone(pair(A, B)) --> small(A), [0'/], small(B).
alone(ymd(none, Month, none)) --> month(Month).

%!  calendar_date(-Date)// is semidet.

calendar_date(Date) --> [Token], date_from(Token, Date), !.

date_from(n(Value, Width), Date) -->
    (   { Width =< 2 } -> after_small(Value, Date)
    ;   { Width == 4 } -> { Value >= 1000 }, after_year(Value, Date)
    ;   { memberchk(Width, [8, 12, 14]), Century is Value // 10^(Width - 2), between(19, 20, Century),
          Date = digits(Value, Width) }
    ).
date_from(w(Word), Date) --> { month_word(Word, Month) }, optional(0'.), after_month(Month, Date).
date_from(w(Word), nth(Year, Month, Nth, Weekday)) -->
    { weekday_word(Word, Weekday) }, [0'#], small(Nth), gap, month(Month), gap, year(Year).
date_from(w(Word), week(Year, Week, Weekday)) -->
    { weekday_word(Word, Weekday) }, gap, ( year(Year), week(Week) ; week(Week), gap, year(Year) ).
date_from(w(Word), Date) --> { nth_word(Word, Nth) }, weekday_of_month(Nth, Date).
date_from(w(q), ymd(Year, Month, none)) --> quarter(Month), gap, any_year(Year).
date_from(w(Word), week(Year, Week, 1)) --> { week_word(Word) }, small(Week), gap, year(Year).

after_small(A, numbers(A, B, C, Mark)) -->
    date_mark(Mark), small(B), date_mark(Other), last_number(C), { Mark == Other ; C = n(_, 4) },
    \+ ( { Mark == 0'. }, [0'., n(_, _)] ).
after_small(A, numbers(A, B, C, 0'\s)) --> small(B), last_number(C).
after_small(Day, Date) -->
    suffix, gap, month(Month),
    (   gap, last_number(Last)
    ->  { Date = named(Day, Month, Last) }
    ;   { Day > 31 -> Date = named(1, Month, n(Day, 2)) ; Date = ymd(none, Month, Day) }
    ).
after_small(Nth, Date) --> suffix, weekday_of_month(Nth, Date).
after_small(Quarter, ymd(Year, Month, none)) -->
    suffix, ( [w(q)] ; [w(quarter)] ), gap, any_year(Year), { quarter(Month, [n(Quarter, 1)], []) }.

after_year(Year, ymd(Year, Month, Day)) -->
    (   date_mark(_), small(Month), date_mark(_), small(Day)
    ;   [0':], small(Month), [0':], small(Day), \+ [0':]
    ;   small(Month), day(Day)
    ;   [w(年)], small(Month), [w(月)], ( small(Day) -> [] ; { Day = none } )
    ;   gap, month(Month), \+ ( day(_), gap, year(_) ), ( gap, day(Day) -> [] ; { Day = none } )
    ;   gap, [w(q)], quarter(Month), { Day = none }
    ).
after_year(Year, week(Year, Week, Weekday)) -->
    (   optional(0'-), [w(w), n(Both, 3)] -> { Week is Both // 10, Weekday is Both mod 10 }
    ;   week(Week), ( [0'-, n(Weekday, 1)] -> [] ; gap, weekday(Weekday) -> [] ; { Weekday = 1 } )
    ).

after_month(Month, nth(Year, Month, Nth, Weekday)) -->
    year(Year), weekday(Weekday), optional(0'#), [n(Nth, 1)], \+ time_follows.
after_month(Month, ymd(Year, Month, none)) --> gap, year(Year).
after_month(Month, named(Day, Month, Last)) --> gap, day(Day), suffix, gap, last_number(Last).
after_month(Month, ymd(Year, Month, none)) -->
    ( [0'-] ; [0'\'] ; [0'’] ; \+ \+ ( [n(Value, 2)], { Value > 31 } ) ), any_year(Year).
after_month(Month, ymd(none, Month, Day)) --> gap, day(Day).

weekday_of_month(Nth, nth(Year, Month, Nth, Weekday)) --> weekday(Weekday), gap, month(Month), gap, year(Year).

small(Value) --> [n(Value, Width)], { Width =< 2 }.
day(Day) --> small(Day), \+ time_follows.
year(Year) --> [n(Year, 4)], { Year >= 1000 }.
month(Month) --> [w(Word)], { month_word(Word, Month) }, optional(0'.).
weekday(Weekday) --> [w(Word)], { weekday_word(Word, Weekday) }.
week(Week) --> gap, [w(Word)], { week_word(Word) }, small(Week).
quarter(Month) --> [n(Quarter, 1)], { between(1, 4, Quarter), Month is 3 * Quarter - 2 }.

any_year(Year) --> ( year(Year) -> [] ; [n(Short, 2)], { Year = short(Short) } ).

last_number(n(Value, Width)) --> [n(Value, Width)], ( { Width == 4 } -> [] ; { Width == 2 }, \+ time_follows ).

time_follows --> ( [0':, n(_, 2)] ; [w(h), n(_, 2)] ; half(_) ), !.

date_mark(Mark) --> [Mark], { integer(Mark), memberchk(Mark, `/-._\\–`) }.

suffix --> [w(Word)], { memberchk(Word, [st, nd, rd, th, er, e, º, o]) }, !.
suffix --> [].

gap --> [Token], { filler(Token) }, !, gap.
gap --> [].

filler(w(Word)) :- !, memberchk(Word, [of, the, de, del, in, day]).
filler(Mark) :- integer(Mark), memberchk(Mark, `,-/._'’`).

optional(Token) --> ( [Token] -> [] ; [] ).

week_word(Word) :- memberchk(Word, [w, wk, week, kw, cw]).

nth_word(first, 1).
nth_word(second, 2).
nth_word(third, 3).
nth_word(fourth, 4).
nth_word(fifth, 5).
nth_word(last, last).

%!  clock_time(-Time)// is semidet.

clock_time(time(Hour, Minute, Second, Half, Zone)) -->
    small(Hour),
    (   [0':], small(Minute)
    ->  ( [0':], seconds(Second) -> [] ; { Second = none } ), any_half(Half)
    ;   [w(h), n(Minute, 2)]
    ->  ( [w(m)], seconds(Second) -> [] ; { Second = none } ), any_half(Half)
    ;   ( [0'., n(Minute, 2)] -> [] ; { Minute = none } ),
        ( half(Half) -> [] ; ( [w(uhr)] ; [w(o), _, w(clock)] ) -> { Half = none } ),
        { Second = none }
    ),
    !,
    zone(Second, Zone).
clock_time(time(Hour, Minute, none, Half, Zone)) -->
    [n(Both, Width)], { between(3, 4, Width) }, half(Half), !,
    { Hour is Both // 100, Minute is Both mod 100 },
    zone(none, Zone).
clock_time(time(12, 0, none, pm, none)) --> [w(noon)].
clock_time(time(12, 0, none, am, none)) --> [w(midnight)].

% Next to a date, 17.00, 1700 and T170000 are times too.
time_after_date(time(Hour, Minute, Second, Half, Zone)) -->
    (   optional(0',), small(Hour), [0'., n(Minute, 2)]
    ->  ( [0'.], seconds(Second) -> [] ; { Second = none } )
    ;   ( [w(t)] ; [0'_] ; [0'-] ; [] ), [n(Digits, 6)]
    ->  fraction(Part), { Hour is Digits // 10000, Minute is Digits // 100 mod 100, Second is Digits mod 100 + Part }
    ;   ( [w(t), n(Digits, 4)] ; [n(Digits, 4)], ended ),
        { Hour is Digits // 100, Minute is Digits mod 100, Second = none }
    ),
    { Hour < 24, Minute < 60 },
    any_half(Half),
    zone(Second, Zone).

seconds(Second) --> small(Whole), ( [0',, n(Part, 3)] -> { Second is Whole + Part rdiv 1000 }
                                  ; fraction(Part), { Second is Whole + Part } ).

fraction(Part) --> ( [0'., n(Digits, Width)] -> { Part is Digits rdiv 10^Width } ; { Part = 0 } ).

any_half(Half) --> ( half(Half) -> [] ; { Half = none } ).

half(am) --> ( [w(am)], \+ ( small(_), [0'.] ) ; [w(a), 0'., w(m)], optional(0'.) ; [w(a)], ended ), !.
half(pm) --> ( [w(pm)] ; [w(p), 0'., w(m)], optional(0'.) ; [w(p)], ended ), !.

ended([], []).

% 10:00-11:00 is a range, so a bare minus starts an offset only after seconds or before four digits.
zone(_, zone(Offset, "")) --> ( [w(utc)] ; [w(gmt)] ), zone_offset(Offset), !.
zone(_, zone(0, "UTC")) --> [w(z)], !.
zone(_, zone(Offset, Name)) -->
    optional(0'(), [w(Word)], { zone_abbreviation(Word, Offset) }, !, { string_upper(Word, Name) }.
zone(Second, zone(Offset, "")) -->
    \+ ( { Second == none }, [0'-], small(_) ), zone_offset(Offset), \+ time_follows, \+ ( date_mark(_), [n(_, _)] ), !.
zone(_, none) --> [].

%!  zone_offset(-Seconds)// is semidet.

zone_offset(Seconds) -->
    ( [0'+] -> { Sign = 1 } ; [0'-] -> { Sign = -1 } ),
    (   [n(Both, 4)] -> { Hours is Both // 100, Minutes is Both mod 100 }
    ;   small(Hours), ( [0':, n(Minutes, 2)] -> [] ; { Minutes = 0 } )
    ),
    { Hours =< 14, Minutes < 60, Minutes mod 15 =:= 0, Seconds is Sign * (3600 * Hours + 60 * Minutes) }.

%!  duration(-Seconds)// is semidet.
%
%   25:00, 1:02:03, 1h 30m, "2 days, 3 hours" or PT1H30M.

duration(Seconds) -->
    [n(Hours, _), 0':, n(Minutes, 2)], !,
    ( [0':] -> seconds(Second) ; { Second = 0 } ),
    { Minutes < 60, Second < 60, Seconds is 3600 * Hours + 60 * Minutes + Second }.
duration(Seconds) -->
    optional(w(pt)), optional(w(p)), decimal(Count), [w(Word)],
    { duration_unit(Unit, Words), memberchk(Word, Words) }, !,
    (   optional(0',), optional(w(and)), duration(More) -> []
    ;   { Unit == hours }, small(Minutes) -> { More is 60 * Minutes }
    ;   { More = 0 }
    ),
    { unit_seconds(Unit, Size), Seconds is Count * Size + More }.

duration_unit(weeks, [w, wk, wks, week, weeks]).
duration_unit(days, [d, dt, day, days]).
duration_unit(hours, [h, hr, hrs, hour, hours]).
duration_unit(minutes, [m, min, mins, minute, minutes]).
duration_unit(seconds, [s, sec, secs, second, seconds]).

%!  decimal(-Number)// is semidet.

decimal(Number) --> [n(Whole, _)], fraction(Part), { Number is Whole + Part }.
