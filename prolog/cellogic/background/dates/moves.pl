:- module(cellogic_date_moves,
          [ tail_targets/3,             % +Moments, +Tails, -Targets
            move/5,                     % +Moments, +Targets, -Steps, -Kind, -Cost
            column_move/7,              % +View, +Source, +Moments, +Targets, -Sources, -Step, -Cost
            reaches/2,                  % +Moment, +Target
            gap_seconds/3,              % +Moment, +Target, -Seconds
            seconds_amount/3,           % +Seconds, -Count, -Unit
            other_columns/2             % +Source, +Other
          ]).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [max_list/2, member/2, memberchk/2, min_list/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../../synthesis/registry').
:- use_module('../facts/date_names').
:- use_module(arithmetic, [count_between/4]).
:- use_module(calendar).
:- use_module(grammar).
:- use_module(reading, [parts_moment/4]).
:- use_module(writing, [field/3]).
:- use_module(zones, [zone_like/1]).
:- set_prolog_flag(optimise, true).

/** <module> Guess how a date was moved, by reading the wanted output as a date

The targets are what the tails say. The gaps between dates and targets suggest
offsets, roundings and zones, and the caller keeps those that reach the targets.
*/

%!  tail_targets(+Moments, +Tails, -Targets) is nondet.
%
%   Each way to read all Tails as dates or times. Beside a time, a bare number is an hour.

tail_targets(Moments, Tails, Targets) :-
    maplist(tail_parts, Moments, Tails, Parts),
    setof(Each, Order^( member(Order, [day_first, month_first, year_first]), maplist(target(Order), Parts, Each) ),
          All),
    member(Targets, All).

tail_parts(Moment, Tail, Parts) :-
    ( sub_string(Tail, 0, 60, _, Start) -> true ; Start = Tail ),
    date_tokens(Start, Tokens),
    (   arg(7, Moment, elapsed)
    ->  duration(Seconds, Tokens, Rest),
        seconds_duration(Seconds, moment(Y, M, D, Hour, Minute, Second, Zone)),
        ( Tokens = [_, 0':, _|Rest] -> Shown = none ; Shown = Second ),
        Parts = moment(Y, M, D, Hour, Minute, Shown, Zone)
    ;   ( Tokens = [w(Word)|_] -> once(( month_word(Word, _) ; weekday_word(Word, _) )) ; Tokens = [n(_, _)|_] ),
        (   Moment = moment(none, none, none, _, _, _, _), Tokens = [n(Digits, Width)|_], between(3, 4, Width)
        ->  Hour is Digits // 100, Minute is Digits mod 100,
            Parts = parts(none, time(Hour, Minute, none, none, none))
        ;   shared_half(Tokens, Time)
        ->  Parts = parts(none, Time)
        ;   tokens_parts(Tokens, Date, Time)
        ->  Parts = parts(Date, Time)
        ;   Tokens = [n(Hour, _)|_], Hour =< 24, clock_seconds(Moment, _),
            Parts = parts(none, time(Hour, none, none, none, none))
        )
    ).

% The start of a range that says AM or PM once, at its end: 2-4PM, or 11:30-1:00PM.
shared_half([n(Hour, _)|Tokens], time(Start, Minute, none, none, none)) :-
    ( Tokens = [0':, n(Minute, 2), Dash|Rest] -> true ; Tokens = [Dash|Rest], Minute = none ),
    memberchk(Dash, [0'-, 0x2013, w(to)]),
    Rest = [n(Last, _)|_],
    tokens_parts(Rest, none, time(Last, _, _, Half, _)),
    memberchk(Half-Noon, [am-0, pm-12]),
    between(1, 12, Hour),
    Start is (Last mod 12 + Noon - (Last - Hour) mod 12) mod 24.

target(Order, Parts, Moment) :-
    ( Parts = parts(Date, Time) -> parts_moment(Order, Date, Time, Moment) ; Moment = Parts ).

%!  reaches(+Moment, +Target) is semidet.
%
%   They agree on each part that both have, and there is such a part.

reaches(Moment, Target) :-
    findall(A-B, ( between(1, 6, Place), arg(Place, Moment, A), arg(Place, Target, B), number(A), number(B) ), Shared),
    Shared \== [],
    \+ ( member(A-B, Shared), floor(A) =\= floor(B) ).

%!  gap_seconds(+Moment, +Target, -Seconds) is semidet.
%
%   As finely as Target is written. Between times alone, the shorter way round the clock.

gap_seconds(Moment, Target, Seconds) :-
    Target = moment(Year0, Month, Day, _, Minute, Second, _),
    (   clock_seconds(Moment, From), clock_seconds(Target, To)
    ->  ( Minute == none -> Size = 3600 ; Second == none -> Size = 60 ; Size = 1 ),
        Clock is floor(To) - floor(From) // Size * Size
    ;   Clock = none
    ),
    (   moment_day(Moment, Start), integer(Day)
    ->  ( Year0 == none -> arg(1, Moment, Year) ; Year = Year0 ),
        day_number(Year, Month, Day, End),
        or_zero(Clock, Within),
        Seconds is 86400 * (End - Start) + Within
    ;   Clock \== none,
        ( arg(7, Moment, elapsed) -> Seconds = Clock ; Seconds is 43200 - (43200 - Clock) mod 86400 )
    ).

%!  seconds_amount(+Seconds, -Count, -Unit) is det.

seconds_amount(Seconds, Count, Unit) :-
    unit_seconds(Unit, Size), Unit \== weeks, Seconds mod Size =:= 0, !,
    Count is Seconds // Size.

%!  move(+Moments, +Targets, -Steps, -Kind, -Cost) is nondet.
%
%   Kind is `step(Seconds)` for a rounding, and otherwise `other`.

move(Moments, Targets, Steps, Kind, Cost) :-
    (   maplist(gap_seconds, Moments, Targets, Gaps) -> true ; Gaps = none ),
    (   Gaps \== none, rounding(Moments, Targets, Gaps, Step, Kind, Cost), Steps = [Step]
    ;   Kind = other,
        Moments = [Moment|_], Targets = [Target|_],
        (   \+ maplist(reaches, Moments, Targets),
            (   offset(Moment, Target, Gaps, Step, Cost) ; zone_change(Moments, Targets, Gaps, Step, Cost) ),
            Steps = [Step]
        ;   ( arg(3, Moment, none) -> true ; \+ maplist(reaches, Moments, Targets) ),
            boundary(Target, Steps, Cost)
        )
    ).

offset(_, Target, [Gap|Gaps], shift_date(Count, Unit), Cost) :-
    Gap \== 0, maplist(==(Gap), Gaps),
    seconds_amount(Gap, Count, Unit),
    count_cost(Count, Cost0),
    ( Target = moment(none, none, none, _, none, _, _) -> Cost is Cost0 + 1.5 ; Cost = Cost0 ).
offset(moment(Year0, Month0, _, _, _, _, _), moment(Year, Month, _, _, _, _, _), _, shift_date(Count, Unit), Cost) :-
    (   integer(Month0), integer(Month)
    ->  (   integer(Year0), integer(Year)
        ->  Months is 12 * (Year - Year0) + Month - Month0
        ;   Months is 6 - (6 - Month + Month0) mod 12
        )
    ;   integer(Year0), integer(Year), Months is 12 * (Year - Year0)
    ),
    Months \== 0,
    ( Months mod 12 =:= 0 -> Count is Months // 12, Unit = years ; Count = Months, Unit = months ),
    count_cost(Count, Cost).
offset(Moment, Target, [Gap|_], shift_date(Count, workdays), Cost) :-
    Gap \== 0, Gap mod 86400 =:= 0,
    ( Gap > 0 -> count_between(workdays, Moment, Target, Text) ; count_between(workdays, Target, Moment, Text) ),
    number_string(Both, Text),
    member(Start, [1, 0]),
    Count is sign(Gap) * (Both - Start), Count \== 0,
    count_cost(Count, Cost0), Cost is Cost0 + 2.2.

count_cost(Count, Cost) :-
    Size is abs(Count),
    (   Size == 1 -> Base = 0.8
    ;   memberchk(Size, [2, 3, 5, 6, 7, 10, 14, 15, 30, 45, 60, 90]) -> Base = 1.8
    ;   Base is 1.5 + 1.1 * log(Size)
    ),
    ( Count < 0 -> Cost is Base + 0.4 ; Cost = Base ).

boundary(Target, Steps, Cost) :-
    arg(3, Target, Day), integer(Day),
    (   ( Day == 1 -> Step = start_of(Period) ; Day >= 28, Step = end_of(Period) ),
        member(Period-Unit-Own, [month-months-0, quarter-none-1.0, year-years-1.2])
    ;   member(First-Own, [monday-0.3, sunday-0.5, saturday-1.2, tuesday-2.5, wednesday-2.5, thursday-2.5, friday-2.5]),
        member(Step, [start_of(week(First)), end_of(week(First))]), Unit = weeks
    ),
    (   Steps = [Step], Cost = Own
    ;   Unit \== none, member(Count, [1, -1]), Steps = [shift_date(Count, Unit), Step], Cost is Own + 0.5
    ).

rounding(Moments, Targets, Gaps, Step, step(Size), Cost) :-
    Moments = [Moment|_], clock_seconds(Moment, _),
    maplist(clock_seconds, Targets, [Clock|Clocks]),
    foldl(common_step(Clock), Clocks, 0, Common),
    integer(Clock),
    max_list(Gaps, Highest), min_list(Gaps, Lowest),
    (   usual_step(Size, Own)
    ;   Common > 0, \+ usual_step(Common, _), Size = Common,
        ( Size mod 300 =:= 0 -> Own = 3 ; Own is 3 + log(Size) )
    ),
    Common mod Size =:= 0,
    Highest =< Size, Lowest > -Size,
    (   Highest =< 0, Way = down, WayCost = 0
    ;   Way = off, WayCost = 0.2
    ;   Lowest >= 0, Way = up, WayCost = 0.4
    ),
    Phase is Clock mod Size,
    Both is gcd(Size, Phase),
    seconds_amount(Both, _, Unit), unit_seconds(Unit, UnitSize),
    Count is Size // UnitSize, From is Phase // UnitSize,
    ( Phase == 0 -> true ; Phase mod 300 =:= 0 -> true ; Clocks \== [] ),
    ( Phase == 0 -> Step = round_time(Way, Count, Unit) ; Step = round_time_from(Way, Count, From, Unit) ),
    % That every example falls on a longer step is less likely to be chance.
    length(Clocks, More),
    Cost is Own + WayCost + min(More, 3) * 0.1 * max(0, log(14400 / Size)).

common_step(First, Clock, Common0, Common) :- Common is gcd(Common0, floor(Clock - First)).

usual_step(Seconds, 0.3) :- member(Seconds, [900, 1800, 3600]).
usual_step(Seconds, 0.6) :- member(Seconds, [60, 300, 600, 7200]).
usual_step(Seconds, 1.5) :-
    member(Seconds, [1, 5, 10, 15, 30, 120, 360, 1200, 2700, 5400, 10800, 14400, 21600, 28800, 43200]).

zone_change([Moment|_], [Target|_], [Gap|_], to_zone(Name), Cost) :-
    arg(7, Moment, zone(Own, _)), clock_seconds(Target, _),
    Offset is Own + Gap, Offset mod 900 =:= 0, abs(Offset) =< 50400,
    (   Offset == 0 -> Name = "UTC", Cost = 0
    ;   arg(7, Target, zone(Offset, Name)), Name \== "" -> Cost = 1.5
    ;   field('+hh:mm', moment(_, _, _, _, _, _, zone(Offset, "")), Text), string_concat("UTC", Text, Name), Cost = 1.5
    ).
zone_change([Moment|_], [Target|_], Gaps, Step, Cost) :-
    zone_gaps(Gaps), moment_day(Moment, _), clock_seconds(Target, _),
    \+ ( arg(7, Moment, zone(Offset, _)), Gaps = [Gap|_], Offset + Gap =:= 0, arg(7, Target, zone(0, "UTC")) ),
    ( arg(7, Target, zone(_, Name)), Name \== "" -> Named = 0 ; Named = 1.5 ),
    (   arg(7, Moment, zone(_, _))
    ->  usual_place(To, Own), Step = to_zone(To), Cost is Own + Named
    ;   ( sort(Gaps, [_, _]) -> true ; \+ arg(7, Target, none) ),
        usual_zone(From, FromCost), usual_zone(To, ToCost), From \== To,
        Step = between_zones(From, To), Cost is FromCost + ToCost + Named
    ).

zone_gaps(Gaps) :- is_list(Gaps), forall(member(Gap, Gaps), ( Gap mod 900 =:= 0, abs(Gap) < 86400 )).

usual_zone("UTC", 0).
usual_zone(Place, Cost) :- usual_place(Place, Cost).

usual_place(Place, 0.5) :-
    member(Place, ["America/New_York", "America/Chicago", "America/Los_Angeles", "Europe/London", "Europe/Paris"]).
usual_place(Place, 1.2) :-
    member(Place, ["America/Denver", "America/Halifax", "America/Anchorage", "Europe/Athens", "Australia/Sydney",
                   "Australia/Adelaide", "Pacific/Auckland"]).

%!  column_move(+View, +Source, +Moments, +Targets, -Sources, -Step, -Cost) is nondet.
%
%   Step moves Source by what other Sources hold, each given as `Source-Values`.

column_move(View, Source, Moments, Targets, Sources, Step, Cost) :-
    \+ maplist(reaches, Moments, Targets),
    (   limit(6, ( known(View, number, Other, Counts), other_columns(Source, Other) )),
        member(Unit-Cost, [days-0, hours-0.1, minutes-0.1, months-0.1, years-0.2,
                           weeks-0.4, seconds-0.4, workdays-2.2]),
        member(Step, [date_plus(Unit), date_minus(Unit)]),
        Sources = [Other-Counts]
    ;   known(View, date, Other, Values), Values = [moment(_, _, _, _, _, _, elapsed)|_],
        \+ source_program(Other, combination(_, _, _)), other_columns(Source, Other),
        Sources = [Other-Values], Step = add_duration, Cost = 0
    ;   maplist(gap_seconds, Moments, Targets, Gaps), zone_gaps(Gaps),
        zone_column(View, Zone),
        (   zone_column(View, Second), Second \== Zone, Sources = [Zone, Second], Step = between_named_zones, Cost = 0
        ;   usual_zone(Fixed, Own), member(Step, [from_named_zone(Fixed), to_named_zone(Fixed)]),
            Sources = [Zone],
            % A time that states its zone can only be going to the one in the column.
            (   Step = to_named_zone("UTC"), Moments = [moment(_, _, _, _, _, _, zone(_, _))|_]
            ->  Cost = -0.6
            ;   Cost is 0.5 + 2 * Own
            )
        )
    ).

zone_column(View, Source-Values) :- known_column(View, Source, Values), maplist(zone_like, Values).

%!  other_columns(+Source, +Other) is semidet.
%
%   The two are not read from the same column.

other_columns(Source, Other) :-
    source_program(Source, Program), source_program(Other, OtherProgram),
    sub_term(column(N), Program), sub_term(column(M), OtherProgram), M \== N, !.
