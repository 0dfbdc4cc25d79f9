:- module(cellogic_date_reading,
          [ read_date/3,                % +Order, +Text, -Date
            read_second_date/3,         % +Order, +Text, -Date
            read_serial_date/3,         % +Order, +Text, -Date
            read_calendar/3,            % +Kind, +Text, -Date
            read_number_as/3,           % +Meaning, +Text, -Date
            date_from_parts/4,          % +Year, +Month, +Day, -Date
            date_at_time/3,             % +Date, +Time, -Both
            time_as_written/2,          % +Text, -Time
            short_year/1,               % +Date
            parts_moment/4              % +Order, +Date, +Time, -Moment
          ]).
:- use_module(library(lists), [append/3, member/2, memberchk/2]).
:- use_module('../../synthesis/registry').
:- use_module('../editing/evidence', [spoken/2]).
:- use_module('../facts/date_names').
:- use_module(calendar).
:- use_module(grammar).
:- background(dates).
:- set_prolog_flag(optimise, true).

/** <module> From text to a date, a time or a duration

An Order says how to read a date such as 03/04/05: `day_first`, `month_first` or
`year_first`; `mostly(Order)`, which takes another order where that one is
impossible; or `unambiguous`, which reads only what can be read in one way.
A year of four digits at the start, or a month's name, settles the order by itself.
Years of two digits lie in 1950 to 2049, or end with Year under `until(Year, Order)`.
*/

primitive(read_date(Order), [text], date, 0.5, ["the date in", input|Words]) :- order_words(Order, Words).
primitive(read_second_date(Order), [text], date, 1.6, ["the second date in", input|Words]) :- order_words(Order, Words).
primitive(read_serial_date(Order), [text], date, 2.0, [input, "as an Excel serial or a date"|Words]) :-
    order_words(Order, Words).
primitive(read_number_as(Meaning), [text], date, 2.0, [input, "read as", Words]) :-
    ( nonvar(Meaning), meaning_words(Meaning, Words) -> true ; Words = Meaning ).
primitive(date_from_parts, [text, text, text], date, 1.5,
          ["the date with year", input(1), "month", input(2), "and day", input(3)]).
primitive(date_at_time, [date, date], date, 1.5, [input(1), "at", input(2)]).
primitive(read_calendar(Kind), [text], date, 0.3, ["the", Words, "in", input]) :- spoken(Kind, Words).
primitive(time_as_written, [text], text, 1.8, ["the time in", input, "as it is written"]).

order_words(Order, Words) :-
    nonvar(Order), Order = until(Year, Inner), !,
    order_words(Inner, First),
    append(First, ["with two-digit years up to", Year], Words).
order_words(Order, Words) :- ( nonvar(Order), order_phrase(Order, Phrase) -> Words = [Phrase] ; Words = [] ).

order_phrase(day_first, "(day first)").
order_phrase(month_first, "(month first)").
order_phrase(year_first, "(year first)").
order_phrase(mostly(day_first), "(day first where possible)").
order_phrase(mostly(month_first), "(month first where possible)").
order_phrase(mostly(year_first), "(year first where possible)").

meaning_words(unix_seconds, "Unix time").
meaning_words(unix_milliseconds, "Unix time in milliseconds").
meaning_words(year_month, "a year and a month").
meaning_words(year_day, "a year and a day of the year").
meaning_words(month, "a month").

%!  read_date(+Order, +Text, -Date) is semidet.
%
%   The first date and the first time in Text. Fails where either is impossible.

read_date(Order, Text, Moment) :-
    (   string_codes(Text, Codes), usual_layout(Order, Codes, Moment0)
    ->  Moment = Moment0
    ;   date_tokens(Text, Tokens),
        tokens_parts(Tokens, Date, Time),
        parts_moment(Order, Date, Time, Moment)
    ).

% Two digits are read in line, since a call for each would take most of a replay's time.
goal_expansion(two_digits(A, B, Value),
               ( A >= 0'0, A =< 0'9, B >= 0'0, B =< 0'9, Value is 10 * A + B - 528 )).

% Padded numbers, as programs export them, need no tokens.
usual_layout(Order, [A, B, C, D, E, F, G, H, I, J|Rest], moment(Year, Month, Day, Hour, Minute, Second, Zone)) :-
    two_digits(A, B, First),
    two_digits(I, J, Last),
    (   C =< 0'/
    ->  C >= 0'-, C == F,
        two_digits(D, E, Middle), two_digits(G, H, Century),
        Year is 100 * Century + Last,
        ( Order == day_first -> Day = First, Month = Middle ; Order == month_first, Month = First, Day = Middle )
    ;   E == H, E >= 0'-, E =< 0'/,
        two_digits(C, D, Short), two_digits(F, G, Month),
        Year is 100 * First + Short, Day = Last
    ),
    Year >= 1000,
    valid_day(Year, Month, Day),
    (   Rest = [Mark, K, L, 0':, M, N|More]
    ->  ( Mark == 0'\s -> true ; Mark == 0'T ),
        two_digits(K, L, Hour), Hour < 24,
        two_digits(M, N, Minute), Minute < 60,
        ( More = [0':, O, P|End] -> two_digits(O, P, Second), Second < 60 ; Second = none, End = More ),
        ( End == [] -> Zone = none ; End == `Z`, Zone = zone(0, "UTC") )
    ;   Rest == [], Hour = none, Minute = none, Second = none, Zone = none
    ).

%!  parts_moment(+Order, +Date, +Time, -Moment) is semidet.
%
%   Moment is what the grammar's Date and Time mean in Order.

parts_moment(until(Last, Order), Date, Time, moment(Year, Month, Day, Hour, Minute, Second, Zone)) :- !,
    integer(Last),
    parts_moment(Order, Date, Time, moment(Usual, Month, Day, Hour, Minute, Second, Zone)),
    (   short_year(Date)
    ->  Year is Last - (Last - Usual) mod 100,
        ( Day == none -> true ; valid_day(Year, Month, Day) )
    ;   Year = Usual
    ).
parts_moment(Order, digits(Value, Width), _, Moment) :-
    ( Width == 12 -> Size = 10000 ; Width == 14 -> Size = 1000000 ), !,
    Day is Value // Size,
    Clock is Value mod Size,
    ClockWidth is Width - 8,
    digits_time(Clock, ClockWidth, Time),
    parts_moment(Order, digits(Day, 8), Time, Moment).
parts_moment(Order, Date, Time, Moment) :-
    once(settled(Date, Order, Year, Month, Day)),
    (   Time = time(Hour0, Minute, Second, Half, Zone)
    ->  or_zero(Minute, M), M < 60,
        or_zero(Second, S), S < 60,
        day_hour(Half, Hour0, Hour),
        Written = moment(Year, Month, Day, Hour, Minute, Second, Zone),
        (   Hour < 24 -> Moment = Written
        ;   Hour + M + S =:= 24, Hour == 24, moment_seconds(Written, Seconds), seconds_moment(Seconds, Written, Moment)
        )
    ;   Moment = moment(Year, Month, Day, none, none, none, none)
    ).

%!  short_year(+Date) is semidet.
%
%   The grammar's Date has a year of two digits.

short_year(numbers(_, _, n(_, 2), _)).
short_year(named(_, _, n(_, 2))).
short_year(ymd(short(_), _, _)).
short_year(digits(_, Width)) :- Width =< 6.

day_hour(none, Hour, Hour).
day_hour(am, Written, Hour) :- Written =< 12, Hour is Written mod 12.
day_hour(pm, Written, Hour) :- Written < 24, Hour is Written mod 12 + 12.

settled(none, _, none, none, none).
settled(ymd(Written, Month, Day), _, Year, Month, Day) :-
    ( Written = short(Short) -> full_year(n(Short, 2), Year) ; Year = Written ),
    ( Month == none -> true ; Day == none -> valid_day(Year, Month, 1) ; valid_day(Year, Month, Day) ).
settled(numbers(A, B, C, Mark), Order, Year, Month, Day) :-
    (   Order == unambiguous
    ->  setof(Y-M-D, Any^ordered(Any, A, B, C, Y, M, D), [Year-Month-Day])
    ;   Order = mostly(Usual)
    ->  ( Mark == 0'., Usual == month_first, Tried = day_first ; member(Tried, [Usual, day_first, month_first])
        ; A > 31, Tried = year_first
        ),
        ordered(Tried, A, B, C, Year, Month, Day)
    ;   ordered(Order, A, B, C, Year, Month, Day)
    ).
settled(pair(A, B), Order, none, Month, Day) :- settled(numbers(A, B, n(2000, 4), 0'/), Order, _, Month, Day).
settled(named(A, Month, n(C, Width)), Order, Year, Month, Day) :-
    (   Width == 2, ( A > 31 ; Order == year_first )
    ->  full_year(n(A, 2), Year), Day = C
    ;   full_year(n(C, Width), Year), Day = A
    ),
    valid_day(Year, Month, Day).
settled(digits(Value, 8), _, Year, Month, Day) :-
    Year is Value // 10000, Month is Value // 100 mod 100, Day is Value mod 100,
    between(1500, 2499, Year),
    valid_day(Year, Month, Day).
settled(digits(Value, Width), Order, Year, Month, Day) :-       % an odd width has lost its leading zero
    between(5, 8, Width),
    YearWidth is (Width + 1) // 2 * 2 - 4,
    Size is 10^YearWidth,
    A is Value // Size // 100, B is Value // Size mod 100, C is Value mod Size,
    settled(numbers(A, B, n(C, YearWidth), none), Order, Year, Month, Day),
    between(1500, 2499, Year).
settled(week(Year0, Week, Weekday), _, Year, Month, Day) :-
    iso_week_day(Year0, Week, Weekday, Number),
    number_day(Number, Year, Month, Day).
settled(nth(Year, Month, Nth, Weekday), _, Year, Month, Day) :-
    nth_weekday(Year, Month, Nth, Weekday, Number),
    number_day(Number, Year, Month, Day).
settled(ordinal(Year, Nth), _, Year, Month, Day) :-
    day_number(Year, 1, Nth, Number),
    number_day(Number, Year, Month, Day).

ordered(day_first, Day, Month, Last, Year, Month, Day) :- full_year(Last, Year), valid_day(Year, Month, Day).
ordered(month_first, Month, Day, Last, Year, Month, Day) :- full_year(Last, Year), valid_day(Year, Month, Day).
ordered(year_first, First, Month, n(Day, 2), Year, Month, Day) :-
    full_year(n(First, 2), Year), valid_day(Year, Month, Day).

full_year(n(Year, 4), Year) :- Year >= 1000.
full_year(n(Short, 2), Year) :- ( Short < 50 -> Year is 2000 + Short ; Year is 1900 + Short ).

%!  read_second_date(+Order, +Text, -Date) is semidet.
%
%   The end of a span such as "9:00-17:30".

read_second_date(Order, Text, Moment) :-
    date_tokens(Text, Tokens),
    past_first(Tokens, Rest),
    Rest = [_, _|_],
    tokens_parts(Rest, Date, Time),
    parts_moment(Order, Date, Time, Moment).

%!  read_serial_date(+Order, +Text, -Date) is semidet.
%
%   As read_date/3, but a number is an Excel serial, to the second. Excel's day 60 never was.

read_serial_date(Order, Text, Moment) :-
    date_tokens(Text, Tokens),
    (   decimal(Serial, Tokens, []), Serial < 1000000
    ->  (   Serial < 1
        ->  Seconds is round(86400 * Serial), Year = none
        ;   ( Serial >= 61 -> Epoch = 25569 ; Serial < 60, Epoch = 25568 ),
            Seconds is round(86400 * (Serial - Epoch)), Year = 1900
        ),
        ( integer(Serial), Serial > 0 -> Clock = none ; Clock = 0 ),
        seconds_moment(Seconds, moment(Year, _, _, Clock, Clock, Clock, none), Moment)
    ;   read_date(Order, Text, Moment)
    ).

%!  read_calendar(+Kind, +Text, -Date) is semidet.
%
%   Kind is `time`, even with no colon, as in 7, 227 (for 2:27), 17.30 or 143005;
%   `hours_and_minutes`, where 7 is 0:07; `duration`; or the first `weekday` or `month`
%   that is named, whatever stands around it.

read_calendar(time, Text, Moment) :- read_time(Text, Moment).
read_calendar(hours_and_minutes, Text, Moment) :-
    date_tokens(Text, [n(Value, Width)]), Width =< 4,
    digits_time(Value, 4, Time),
    parts_moment(unambiguous, none, Time, Moment).
read_calendar(duration, Text, Moment) :- read_duration(Text, Moment).
read_calendar(weekday, Text, Moment) :- read_weekday(Text, Moment).
read_calendar(month, Text, Moment) :- read_month(Text, Moment).

read_time(Text, Moment) :-
    date_tokens(Text, Tokens),
    (   ( Tokens = [n(Value, Width)] ; Tokens = [n(Value, Width), w(Word)], memberchk(Word, [h, hrs, hours]) )
    ->  digits_time(Value, Width, Time)
    ;   Tokens = [n(Hour, _), 0'., n(Minute, 2)]
    ->  Time = time(Hour, Minute, none, none, none)
    ;   tokens_parts(Tokens, _, Time), Time \== none
    ),
    parts_moment(unambiguous, none, Time, Moment).

digits_time(Value, Width, time(Hour, Minute, Second, none, none)) :-
    (   Width =< 2, Value < 24 -> Hour = Value, Minute = none, Second = none
    ;   Width =< 4 -> Hour is Value // 100, Minute is Value mod 100, Second = none
    ;   Width =< 6, Hour is Value // 10000, Minute is Value // 100 mod 100, Second is Value mod 100
    ).

read_duration(Text, Moment) :-
    date_tokens(Text, Tokens),
    first_duration(Tokens, Seconds),
    seconds_duration(Seconds, Moment).

first_duration(Tokens, Seconds) :- duration(Seconds, Tokens, _), !.
first_duration([w(_)|Tokens], Seconds) :- !, first_duration(Tokens, Seconds).
first_duration([Mark|Tokens], Seconds) :- integer(Mark), Mark \== 0'-, first_duration(Tokens, Seconds).

read_weekday(Text, moment(none, none, weekday(Weekday), none, none, none, none)) :-
    date_tokens(Text, Tokens),
    once(( member(w(Word), Tokens), weekday_word(Word, Weekday) )).

read_month(Text, moment(none, Month, none, none, none, none, none)) :-
    date_tokens(Text, Tokens),
    once(( member(w(Word), Tokens), month_word(Word, Month) )).

%!  read_number_as(+Meaning, +Text, -Date) is semidet.
%
%   Text is a number. Meaning is one of meaning_words/2, or the unit of a duration.

read_number_as(Meaning, Text, Moment) :-
    date_tokens(Text, Tokens),
    (   Tokens = [0'-|Digits] -> decimal(Size, Digits, []), Number is -Size ; decimal(Number, Tokens, []) ),
    once(number_moment(Meaning, Number, Moment)).

number_moment(unix_seconds, Seconds, Moment) :-
    seconds_moment(Seconds, moment(0, 0, 0, 0, 0, 0, zone(0, "UTC")), Moment).
number_moment(unix_milliseconds, Number, Moment) :-
    Seconds is Number rdiv 1000, number_moment(unix_seconds, Seconds, Moment).
number_moment(year_month, Number, Moment) :-
    integer(Number), Year is Number // 100, Month is Number mod 100, between(1000, 9999, Year),
    parts_moment(unambiguous, ymd(Year, Month, none), none, Moment).
number_moment(year_day, Number, Moment) :-
    integer(Number), Written is Number // 1000, Day is Number mod 1000, between(0, 9999, Written),
    ( Written < 100 -> full_year(n(Written, 2), Year) ; full_year(n(Written, 4), Year) ),
    parts_moment(unambiguous, ordinal(Year, Day), none, Moment).
number_moment(month, Month, Moment) :- integer(Month), parts_moment(unambiguous, ymd(none, Month, none), none, Moment).
number_moment(Unit, Number, Moment) :-
    unit_seconds(Unit, Size),
    ( Size == 1 -> Seconds = Number ; Seconds is round(Number * Size) ),
    seconds_duration(Seconds, Moment).

%!  date_from_parts(+Year, +Month, +Day, -Date) is semidet.

date_from_parts(YearText, MonthText, DayText, Moment) :-
    date_tokens(YearText, [Written]), full_year(Written, Year),
    ( date_tokens(MonthText, [n(Month, _)]) -> true ; read_month(MonthText, Named), arg(2, Named, Month) ),
    date_tokens(DayText, [n(Day, _)|Suffix]), ( Suffix == [] -> true ; Suffix = [w(_)] ),
    parts_moment(unambiguous, ymd(Year, Month, Day), none, Moment), !.

%!  date_at_time(+Date, +Time, -Both) is semidet.

date_at_time(moment(Year, Month, Day, none, _, _, _), moment(none, none, none, Hour, Minute, Second, Zone),
             moment(Year, Month, Day, Hour, Minute, Second, Zone)) :-
    integer(Day), integer(Hour), Zone \== elapsed.

%!  time_as_written(+Text, -Time) is semidet.
%
%   The digits and colons of the first time in Text.

time_as_written(Text, Time) :-
    sub_string(Text, Colon, 1, _, ":"),
    member(HourWidth, [2, 1]),
    Start is Colon - HourWidth, Start >= 0,
    \+ ( Start > 0, string_code(Start, Text, Before), code_type(Before, digit) ),
    member(More, [6, 3]),
    Length is HourWidth + More,
    sub_string(Text, Start, Length, _, Time),
    split_string(Time, ":", "0123456789", Parts),
    ( More == 6 -> Parts == ["", "", ""] ; Parts == ["", ""] ),
    read_time(Time, _), !.
