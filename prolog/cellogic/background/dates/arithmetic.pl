:- module(cellogic_date_arithmetic,
          [ shift_date/4,               % +Count, +Unit, +Date, -Shifted
            date_plus/4,                % +Unit, +Date, +Count, -Shifted
            date_minus/4,               % +Unit, +Date, +Count, -Shifted
            add_duration/3,             % +Date, +Duration, -Shifted
            start_of/3,                 % +Period, +Date, -Start
            end_of/3,                   % +Period, +Date, -End
            round_time/5,               % +Way, +Count, +Unit, +Date, -Rounded
            round_time_from/6,          % +Way, +Count, +Phase, +Unit, +Date, -Rounded
            time_between/3,             % +From, +To, -Duration
            count_between/4,            % +Unit, +From, +To, -Text
            earlier_date/3,             % +Date, +Other, -Earlier
            later_date/3,               % +Date, +Other, -Later
            on_weekend/1,               % +Date
            in_leap_year/1,             % +Date
            before_noon/1,              % +Date
            has_time_of_day/1           % +Date
          ]).
:- use_module('../../synthesis/registry').
:- use_module(calendar).
:- background(dates).
:- set_prolog_flag(optimise, true).

/** <module> Moving, rounding, subtracting and testing dates

A Unit is `years`, `months`, `weeks`, `days`, `workdays` (Monday to Friday), `hours`,
`minutes` or `seconds`. A Period is `year`, `quarter`, `month` or `week(FirstWeekday)`.
*/

primitive(shift_date(Count, Unit), [date], date, 1.5, [input, "moved by", Count, Unit]).
primitive(date_plus(Unit),  [date, number], date, 0.8, [input(1), "plus", input(2), Unit]).
primitive(date_minus(Unit), [date, number], date, 1.3, [input(1), "minus", input(2), Unit]).
primitive(add_duration,     [date, date], date, 0.8, [input(1), "plus", input(2)]).
primitive(start_of(Period), [date], date, 1.5, ["the first day of the"|Words]) :- period_words(Period, Words).
primitive(end_of(Period),   [date], date, 1.5, ["the last day of the"|Words]) :- period_words(Period, Words).
primitive(round_time(Way, Count, Unit), [date], date, 1.2, [input, "rounded", Way, "to", Count, Unit]).
primitive(round_time_from(Way, Count, Phase, Unit), [date], date, 3.2,
          [input, "rounded", Way, "to steps of", Count, Unit, "that start", Phase, Unit, "after midnight"]).
primitive(time_between,        [date, date], date, 1.0, ["the time from", input(1), "to", input(2)]).
primitive(count_between(Unit), [date, date], text, 1.0, ["the", Words, "from", input(1), "to", input(2)]) :-
    ( Unit == days_inclusive -> Words = "days, with both ends," ; Words = Unit ).
primitive(earlier_date,    [date, date], date, 2.5, ["the earlier of", input(1), "and", input(2)]).
primitive(later_date,      [date, date], date, 2.5, ["the later of", input(1), "and", input(2)]).
primitive(on_weekend,      [date], test, 1.0, [input, "is a Saturday or a Sunday"]).
primitive(in_leap_year,    [date], test, 1.0, [input, "is in a leap year"]).
primitive(before_noon,     [date], test, 1.5, [input, "is before noon"]).
primitive(has_time_of_day, [date], test, 1.5, [input, "has a time of day"]).

period_words(Period, Words) :-
    (   nonvar(Period), Period = week(Day)
    ->  Words = ["week, from", Day, "on, of", input]
    ;   Words = [Period, "of", input]
    ).

%!  shift_date(+Count, +Unit, +Date, -Shifted) is semidet.
%
%   A month after 31 January is the last day of February. A time alone goes round the clock.

shift_date(Count, Unit, Moment, Shifted) :-
    rational(Count),
    (   unit_seconds(Unit, Size)
    ->  ( Size >= 86400 -> moment_day(Moment, _) ; true ),
        moment_seconds(Moment, Seconds0),
        Seconds is Seconds0 + Count * Size,
        seconds_moment(Seconds, Moment, Shifted)
    ;   integer(Count),
        calendar_shift(Unit, Count, Moment, Shifted)
    ).

calendar_shift(years, Count, moment(Year0, none, D, H, M, S, Z), moment(Year, none, D, H, M, S, Z)) :- !,
    integer(Year0), Year is Year0 + Count.
calendar_shift(years, Count, Moment, Shifted) :- Months is 12 * Count, calendar_shift(months, Months, Moment, Shifted).
calendar_shift(months, Count, moment(Year0, Month0, Day0, H, M, S, Z), moment(Year, Month, Day, H, M, S, Z)) :-
    integer(Month0),
    Month is (Month0 + Count - 1) mod 12 + 1,
    ( Year0 == none -> Year = none ; Year is Year0 + (Month0 + Count - 1) div 12, between(1, 9999, Year) ),
    ( Day0 == none -> Day = none ; month_length(Year, Month, Days), Day is min(Day0, Days) ).
calendar_shift(workdays, Count, Moment, Shifted) :-
    moment_day(Moment, Day),
    (   Count > 0 -> workdays_through(Day, Done), Nth is Done + Count - 1
    ;   Before is Day - 1, workdays_through(Before, Done), Nth is Done + Count
    ),
    ( Count == 0 -> Days = 0 ; Days is 7 * (Nth div 5) + Nth mod 5 - 3 - Day ),
    shift_date(Days, days, Moment, Shifted).

% Counted from Monday, 29 December 1969.
workdays_through(Day, Count) :- Count is 5 * ((Day + 3) div 7) + min(5, (Day + 3) mod 7 + 1).

%!  date_plus(+Unit, +Date, +Count, -Shifted) is semidet.
%!  date_minus(+Unit, +Date, +Count, -Shifted) is semidet.
%!  add_duration(+Date, +Duration, -Shifted) is semidet.

date_plus(Unit, Moment, Count, Shifted) :- shift_date(Count, Unit, Moment, Shifted).

date_minus(Unit, Moment, Count, Shifted) :- rational(Count), Back is -Count, shift_date(Back, Unit, Moment, Shifted).

add_duration(Moment, Duration, Shifted) :-
    arg(3, Duration, none), clock_seconds(Duration, Seconds), shift_date(Seconds, seconds, Moment, Shifted).

%!  start_of(+Period, +Date, -Start) is semidet.
%!  end_of(+Period, +Date, -End) is semidet.

start_of(Period, Moment, Start) :- period_days(Period, Moment, First, _), day_moment(First, Start).

end_of(Period, Moment, End) :- period_days(Period, Moment, _, Last), day_moment(Last, End).

period_days(week(Name), Moment, First, Last) :- !,
    once(arg(Weekday, days(monday, tuesday, wednesday, thursday, friday, saturday, sunday), Name)),
    moment_day(Moment, Day),
    First is Day - (Day + 4 - Weekday) mod 7,
    Last is First + 6.
period_days(Period, moment(Year, Month, _, _, _, _, _), First, Last) :-
    integer(Year),
    (   Period == year -> Months = 12, From = 1
    ;   ( Period == quarter -> Months = 3 ; Period == month, Months = 1 ),
        integer(Month), From is Month - (Month - 1) mod Months
    ),
    Next is From + Months,
    day_number(Year, From, 1, First),
    day_number(Year, Next, 0, Last).

day_moment(Number, moment(Year, Month, Day, none, none, none, none)) :- number_day(Number, Year, Month, Day).

%!  round_time(+Way, +Count, +Unit, +Date, -Rounded) is semidet.
%!  round_time_from(+Way, +Count, +Phase, +Unit, +Date, -Rounded) is semidet.
%
%   Way is `down`, `up` or `off`, which is to the nearest step, and up from halfway.

round_time(Way, Count, Unit, Moment, Rounded) :- round_time_from(Way, Count, 0, Unit, Moment, Rounded).

round_time_from(Way, Count, Phase, Unit, Moment, Rounded) :-
    integer(Count), Count > 0, integer(Phase),
    unit_seconds(Unit, Size),
    clock_seconds(Moment, Clock),
    Steps is (Clock - Phase * Size) rdiv (Count * Size),
    whole_steps(Way, Steps, Whole),
    Change is (Whole * Count + Phase) * Size - Clock,
    shift_date(Change, seconds, Moment, Rounded).

whole_steps(down, Steps, Whole) :- Whole is floor(Steps).
whole_steps(up, Steps, Whole) :- Whole is ceiling(Steps).
whole_steps(off, Steps, Whole) :- Whole is floor(Steps + 1 rdiv 2).

%!  time_between(+From, +To, -Duration) is semidet.
%
%   From 22:00 to 06:00 is eight hours. Fails where a date To lies before From.

time_between(From, To, Duration) :- seconds_between(From, To, Seconds), seconds_duration(Seconds, Duration).

seconds_between(From, To, Seconds) :-
    moment_seconds(From, Start), moment_seconds(To, End),
    (   arg(7, From, zone(A, _)), arg(7, To, zone(B, _)) -> Apart is End - B - Start + A ; Apart is End - Start ),
    (   arg(1, From, none)
    ->  arg(1, To, none), ( Apart < 0, \+ arg(7, To, elapsed) -> Seconds is Apart + 86400 ; Seconds = Apart )
    ;   \+ arg(1, To, none), Seconds = Apart
    ).

%!  count_between(+Unit, +From, +To, -Text) is semidet.
%
%   The number of whole Units, as of an age. Workdays count both ends, and so does `days_inclusive`.

count_between(Unit, From, To, Text) :- units_between(Unit, From, To, Count), number_string(Count, Text).

units_between(years, From, To, Count) :- !, units_between(months, From, To, Months), Count is Months // 12.
units_between(months, moment(Y0, M0, D0, _, _, _, _), moment(Y, M, D, _, _, _, _), Count) :- !,
    integer(Y0), integer(M0), integer(Y), integer(M),
    Months is 12 * (Y - Y0) + M - M0,
    ( integer(D0), integer(D), sign(D - D0) * Months < 0 -> Count is Months - sign(Months) ; Count = Months ).
units_between(workdays, From, To, Count) :- !,
    moment_day(From, First), moment_day(To, Last), First =< Last,
    Before is First - 1,
    workdays_through(Before, Done), workdays_through(Last, All),
    Count is All - Done.
units_between(days, From, To, Count) :- !, moment_day(From, First), moment_day(To, Last), Count is Last - First.
units_between(days_inclusive, From, To, Count) :- !, units_between(days, From, To, Days), Days >= 0, Count is Days + 1.
units_between(Unit, From, To, Count) :-
    unit_seconds(Unit, Size), seconds_between(From, To, Seconds), Count is truncate(Seconds rdiv Size).

%!  earlier_date(+Date, +Other, -Earlier) is semidet.
%!  later_date(+Date, +Other, -Later) is semidet.

earlier_date(A, B, Earlier) :- in_order(A, B, Earlier, _).

later_date(A, B, Later) :- in_order(A, B, _, Later).

in_order(A, B, Earlier, Later) :-
    moment_day(A, _), seconds_between(A, B, Seconds),
    ( Seconds >= 0 -> Earlier = A, Later = B ; Earlier = B, Later = A ).

%!  on_weekend(+Date) is semidet.
%!  in_leap_year(+Date) is semidet.
%!  before_noon(+Date) is semidet.
%!  has_time_of_day(+Date) is semidet.

on_weekend(Moment) :-
    ( arg(3, Moment, weekday(Weekday)) -> true ; moment_day(Moment, Day), day_weekday(Day, Weekday) ),
    Weekday >= 6.

in_leap_year(Moment) :- arg(1, Moment, Year), integer(Year), leap(Year).

before_noon(Moment) :- clock_seconds(Moment, Seconds), Seconds < 43200.

has_time_of_day(Moment) :- clock_seconds(Moment, _).
