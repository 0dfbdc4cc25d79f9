:- module(cellogic_calendar,
          [ valid_day/3,                % +Year, +Month, +Day
            month_length/3,             % +Year, +Month, -Days
            leap/1,                     % +Year
            day_number/4,               % +Year, +Month, +Day, -Number
            number_day/4,               % +Number, -Year, -Month, -Day
            moment_day/2,               % +Moment, -Number
            day_weekday/2,              % +Number, -Weekday
            nth_weekday/5,              % +Year, +Month, +Nth, +Weekday, -Number
            iso_week/3,                 % +Number, -Year, -Week
            iso_week_day/4,             % +Year, +Week, +Weekday, -Number
            clock_seconds/2,            % +Moment, -Seconds
            moment_seconds/2,           % +Moment, -Seconds
            seconds_moment/3,           % +Seconds, +Like, -Moment
            seconds_duration/2,         % +Seconds, -Moment
            unit_seconds/2,             % ?Unit, ?Seconds
            or_zero/2                   % +Part, -Number
          ]).
:- set_prolog_flag(optimise, true).

/** <module> The Gregorian calendar, in exact arithmetic

A value of the type `date` is `moment(Year, Month, Day, Hour, Minute, Second, Zone)`,
with `none` for each part that the text did not give. Second is an integer or a
rational. Zone is `zone(SecondsEast, Name)`, or `elapsed` for a duration, whose
hours go past 24. A weekday with no date has `weekday(N)` as its Day.

Days are numbered from 1 January 1970, and weekdays from Monday, which is 1.
*/

%!  valid_day(+Year, +Month, +Day) is semidet.

valid_day(Year, Month, Day) :-
    Month >= 1, Month =< 12, Day >= 1,
    ( Day =< 28 -> true ; month_length(Year, Month, Days), Day =< Days ).

%!  month_length(+Year, +Month, -Days) is det.

month_length(Year, 2, Days) :- !, ( ( Year == none ; leap(Year) ) -> Days = 29 ; Days = 28 ).
month_length(_, Month, Days) :- Days is 30 + (Month + Month // 8) mod 2.

%!  leap(+Year) is semidet.

leap(Year) :- Year mod 4 =:= 0, ( Year mod 100 =\= 0 -> true ; Year mod 400 =:= 0 ).

%!  day_number(+Year, +Month, +Day, -Number) is det.
%!  number_day(+Number, -Year, -Month, -Day) is det.
%
%   Both count years from March, which puts the leap day last.

day_number(Year, Month, Day, Number) :-
    Y is Year + (Month - 3) div 12,
    Number is 365*Y + Y div 4 - Y div 100 + Y div 400 + (153 * ((Month - 3) mod 12) + 2) // 5 + Day - 719469.

number_day(Number, Year, Month, Day) :-
    Quarters is 4 * (Number + 719468) + 3,
    InCentury is (Quarters mod 146097) \/ 3,
    InYear is (InCentury mod 1461) // 4,
    M is (5 * InYear + 2) // 153,
    Day is InYear - (153 * M + 2) // 5 + 1,
    Month is (M + 2) mod 12 + 1,
    Year is 100 * (Quarters div 146097) + InCentury // 1461 + M // 10.

%!  moment_day(+Moment, -Number) is semidet.
%
%   Fails unless Moment has a year, a month and a day.

moment_day(moment(Year, Month, Day, _, _, _, _), Number) :-
    integer(Year), integer(Day),
    day_number(Year, Month, Day, Number).

%!  day_weekday(+Number, -Weekday) is det.

day_weekday(Number, Weekday) :- Weekday is (Number + 3) mod 7 + 1.

%!  nth_weekday(+Year, +Month, +Nth, +Weekday, -Number) is semidet.
%
%   Nth is a number or `last`.

nth_weekday(Year, Month, last, Weekday, Number) :- !,
    ( nth_weekday(Year, Month, 5, Weekday, Number) -> true ; nth_weekday(Year, Month, 4, Weekday, Number) ).
nth_weekday(Year, Month, Nth, Weekday, Number) :-
    day_number(Year, Month, 1, First),
    Later is (Weekday - First - 4) mod 7 + 7 * (Nth - 1),
    month_length(Year, Month, Days),
    Later >= 0, Later < Days,
    Number is First + Later.

%!  iso_week(+Number, -Year, -Week) is det.
%!  iso_week_day(+Year, +Week, +Weekday, -Number) is semidet.
%
%   A week belongs to the year of its Thursday.

iso_week(Number, Year, Week) :-
    Thursday is Number - (Number + 3) mod 7 + 3,
    number_day(Thursday, Year, _, _),
    day_number(Year, 1, 1, First),
    Week is (Thursday - First) // 7 + 1.

iso_week_day(Year, Week, Weekday, Number) :-
    between(1, 7, Weekday),
    day_number(Year, 1, 4, Fourth),
    Number is Fourth - (Fourth + 3) mod 7 + 7 * (Week - 1) + Weekday - 1,
    iso_week(Number, Year, Week).

%!  clock_seconds(+Moment, -Seconds) is semidet.
%
%   Seconds since midnight. Fails where there is no time.

clock_seconds(moment(_, _, _, Hour, Minute, Second, _), Seconds) :-
    integer(Hour), or_zero(Minute, M), or_zero(Second, S),
    Seconds is 3600 * Hour + 60 * M + S.

%!  moment_seconds(+Moment, -Seconds) is semidet.
%
%   Seconds since 1970 on the moment's own clock, or since midnight for a time alone.

moment_seconds(Moment, Seconds) :-
    (   moment_day(Moment, Day)
    ->  ( clock_seconds(Moment, Clock) -> Seconds is 86400 * Day + Clock ; Seconds is 86400 * Day )
    ;   Moment = moment(none, none, none, _, _, _, _),
        clock_seconds(Moment, Seconds)
    ).

%!  seconds_moment(+Seconds, +Like, -Moment) is semidet.
%
%   The inverse. Moment has the zone of Like, and lacks the parts that Like lacks unless they are needed.

seconds_moment(Seconds, moment(Year0, _, _, Hour0, Minute0, Second0, Zone),
               moment(Year, Month, Day, Hour, Minute, Second, Zone)) :-
    Minutes is floor(Seconds) div 60,
    (   Zone == elapsed -> Seconds >= 0, H is Minutes // 60 ; H is (Minutes div 60) mod 24 ),
    (   Year0 == none
    ->  Year = none, Month = none, Day = none
    ;   Number is Minutes div 1440,
        number_day(Number, Year, Month, Day),
        Year >= 1, Year =< 9999
    ),
    S is Seconds - 60 * Minutes,
    M is Minutes mod 60,
    ( S == 0, Second0 == none -> Second = none ; Second = S ),
    ( M == 0, Minute0 == none, Second == none -> Minute = none ; Minute = M ),
    ( H == 0, Hour0 == none, Minute == none -> Hour = none ; Hour = H ).

%!  seconds_duration(+Seconds, -Moment) is semidet.

seconds_duration(Seconds, Moment) :- seconds_moment(Seconds, moment(none, none, none, 0, 0, 0, elapsed), Moment).

%!  unit_seconds(?Unit, ?Seconds) is nondet.

unit_seconds(weeks, 604800).
unit_seconds(days, 86400).
unit_seconds(hours, 3600).
unit_seconds(minutes, 60).
unit_seconds(seconds, 1).

%!  or_zero(+Part, -Number) is det.

or_zero(Part, Number) :- ( Part == none -> Number = 0 ; Number = Part ).
