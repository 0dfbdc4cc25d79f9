:- module(cellogic_date_proposals, []).
:- encoding(utf8).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3, maplist/4, maplist/5]).
:- use_module(library(lists), [append/3, member/2, memberchk/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../../synthesis/registry').
:- use_module('../letters', [char_class/2]).
:- use_module(arithmetic).
:- use_module(calendar).
:- use_module(moves).
:- use_module(patterns).
:- use_module(reading).
:- use_module(styles, [styled_by_cell/8]).
:- use_module(writing, [date_part/3]).
:- background(dates).

/** <module> Propose the next piece of an output as a date: read, moved and written */

backward(View, Tails, Sources, Steps, Cost) :-
    Tails = [Tail|_],
    string_code(1, Tail, Code),
    ( Code == 0'- -> true ; char_class(Code, Class), Class \== other, Class \== space ),
    \+ memberchk("", Tails),
    (   read_source(View, Source, Moments),
        other_moments(Source, Others),
        (   Sources = [Source], moved_and_written(Moments, Others, Tails, Steps, Cost)
        ;   styled_by_cell(View, Source, Moments, Others, Tails, Column, Step, Cost),
            Sources = [Source, Column], Steps = [Step]
        ;   moved_by_column(View, Source, Moments, Others, Tails, Sources, Steps, Cost)
        ;   compared(View, Source, Moments, Tails, Sources, Steps, Cost)
        )
    ;   assembled(View, Sources, Step, Moments, Own),
        moved_and_written(Moments, [], Tails, More, MoreCost),
        Steps = [Step|More], Cost is Own + MoreCost
    ).

% The learner also pairs dates blindly, such as two readings of one cell. Pairs are chosen here instead.
read_source(View, Source, Moments) :-
    limit(12, ( known(View, date, Source, Moments), \+ source_program(Source, combination(_, _, _)) )).

% A bare "03" has no minutes, but "9am" is 9:00.
other_moments(Source, Others) :-
    source_others(Source, Read),
    source_program(Source, Program),
    ( sub_term(read_calendar(time), Program) -> Others = Read ; maplist(with_minutes, Read, Others) ).

with_minutes(Moment, Full) :-
    (   Moment = moment(Year, Month, Day, Hour, none, Second, Zone), integer(Hour)
    ->  Full = moment(Year, Month, Day, Hour, 0, Second, Zone)
    ;   Full = Moment
    ).

moved_and_written(Moments, Others, Tails, Steps, Cost) :-
    findall(Moved-move(Own, Move, Kind), moved(Moments, Tails, Move, Kind, Own, Moved), Moves),
    sort([Moments-move(0, [], other)|Moves], Sorted),
    group_pairs_by_key(Sorted, Groups),
    member(Moved-Alike, Groups),
    fitting_patterns(Moved, Others, Tails, Fits),
    Fits \== [],
    (   telling_fits(Fits, Telling),
        ( Moved == Moments -> Move = [], Own = 0 ; limit(4, member(move(Own, Move, _), Alike)) ),
        member(fit(PatternCost, Pattern, _), Telling),
        Writer = write_date(Pattern)
    ;   period(Moved, Fits, Length, Writer, PatternCost),
        findall(Total-Move,
                ( member(move(Base, Move, Kind), Alike), length_cost(Kind, Length, More), Total is Base + More ),
                Costed),
        keysort(Costed, Best),
        limit(3, member(Own-Move, Best))
    ),
    append(Move, [Writer], Steps),
    Cost is Own + PatternCost.

moved(Moments, Tails, Steps, Kind, Cost, Moved) :-
    tail_targets(Moments, Tails, Targets),
    move(Moments, Targets, Steps, Kind, Cost),
    maplist(step_goal_closure, Steps, Closures),
    maplist(reached(Closures), Moments, Targets, Moved).
moved(Moments, [Tail|_], [shift_date(Count, months)], other, 2.0, Moved) :-     % a fiscal year starts in another month
    ( sub_string(Tail, 0, _, _, "FY") -> true ; sub_string(Tail, 0, _, _, "Q") ),
    member(Count, [3, 6, 9, -3, -6]),
    maplist(shift_date(Count, months), Moments, Moved).
moved(Moments, [Tail|_], [Step], other, 1.0, Moved) :-                          % a quarter as its months: Jan-Mar
    read_calendar(month, Tail, moment(_, Month, _, _, _, _, _)),
    Place is Month mod 3,
    memberchk(Place-Step, [1-start_of(quarter), 0-end_of(quarter)]),
    maplist(Step, Moments, Moved),
    \+ maplist(same_month, Moments, Moved).

same_month(Moment, Other) :- arg(2, Moment, Month), arg(2, Other, Month).

step_goal_closure(Step, Module:Step) :- once(declared(Step, Module, _, _, _, _)).

reached(Closures, Moment, Target, Moved) :- foldl(call, Closures, Moment, Moved), !, reaches(Moved, Target).

% A range: the rest, after a dash, is a later time by the same length on every example.
period(Starts, Fits, Length, write_period(Count, Unit, StartPattern, EndPattern), Cost) :-
    Starts = [First|_], clock_seconds(First, _),
    limit(4, ( member(fit(StartCost, Pattern, Rests), Fits),
               member(Dash, ["-", " - ", " to ", "–", " – ", "~", " ~ ", ", ", ","]),
               maplist(string_concat(Dash), Tails, Rests),
               once(tail_targets(Starts, Tails, Targets)) )),
    maplist(gap_ahead, Starts, Targets, [Length|Lengths]),
    Length > 0, maplist(==(Length), Lengths),
    seconds_amount(Length, Count, Unit),
    maplist(shift_date(Count, Unit), Starts, Ends),
    fitting_patterns(Ends, [], Tails, EndFits),
    (   sub_string(Pattern, 0, _, _, "{h"), member(Half, ["{AM}", " {AM}", "{am}", " {am}"]),
        string_concat(Pattern, Half, EndPattern), memberchk(fit(_, EndPattern, _), EndFits)
    ->  EndCost = -2.2                  % the start's 12-hour clock has its AM or PM after all
    ;   memberchk(fit(_, Pattern, _), EndFits)
    ->  EndPattern = Pattern, EndCost = 0.2
    ;   telling_fits(EndFits, [fit(EndCost, EndPattern, _)|_])
    ),
    string_concat(Pattern, Dash, StartPattern),
    Cost is StartCost + EndCost.

gap_ahead(Start, End, Length) :- gap_seconds(Start, End, Gap), ( Gap < 0 -> Length is Gap mod 86400 ; Length = Gap ).

% Ranges mostly meet, or stop one unit short.
length_cost(step(Size), Length, Cost) :-
    Short is Size - Length,
    ( Short == 0 -> Cost = 0 ; memberchk(Short, [1, 60, 3600]) -> Cost = 1 ; Short > 0 -> Cost = 2.5 ; Cost = 4 ).
length_cost(other, _, 4.2).

moved_by_column(View, Source, Moments, Others, Tails, [Source|Sources], [Step, write_date(Pattern)], Cost) :-
    once(( known_column(View, Column, _), other_columns(Source, Column) )),
    tail_targets(Moments, Tails, Targets),
    column_move(View, Source, Moments, Targets, Pairs, Step, Own),
    pairs_keys_values(Pairs, Sources, Columns),
    step_goal_closure(Step, Closure),
    (   Columns = [Values] -> maplist(Closure, Moments, Values, Moved)
    ;   Columns = [Values, More], maplist(Closure, Moments, Values, More, Moved)
    ),
    maplist(reaches, Moved, Targets),
    written(Moved, Others, Tails, Pattern, PatternCost),
    Cost is Own + PatternCost.

written(Moments, Others, Tails, Pattern, Cost) :-
    fitting_patterns(Moments, Others, Tails, Fits),
    telling_fits(Fits, Telling),
    member(fit(Cost, Pattern, _), Telling).

compared(View, Source, Froms, Tails, [Source, Other], Steps, Cost) :-
    read_source(View, Other, Tos),
    ( other_columns(Source, Other) -> true ; second_in_text(Other), \+ second_in_text(Source) ),
    same_order(Source, Other),
    (   member(Unit-Cost, [days-0, years-0.3, months-0.5, hours-0.5, minutes-0.5,
                           weeks-1, seconds-1, days_inclusive-1.2, workdays-1.5]),
        maplist(counted(Unit), Froms, Tos, Tails),
        Steps = [count_between(Unit)]
    ;   maplist(time_between, Froms, Tos, Durations),
        maplist(date_part(length_in_hours), Durations, Hours),
        member(Writer-Cost, [at_most_decimals(2)-0, fixed_decimals(2)-0.5, fixed_decimals(1)-0.8]),
        step_goal_closure(Writer, Closure),
        maplist(begins(Closure), Hours, Tails),
        Steps = [time_between, date_part(length_in_hours), Writer]
    ;   member(Step, [time_between, earlier_date, later_date]),
        maplist(Step, Froms, Tos, Results),
        Results \== Froms, Results \== Tos,
        written(Results, [], Tails, Pattern, Cost),
        Steps = [Step, write_date(Pattern)]
    ).

second_in_text(Source) :- source_program(Source, Program), sub_term(read_second_date(_), Program), !.

% One table does not hold day-first dates beside month-first ones.
same_order(Source, Other) :-
    source_program(Source, Program), source_program(Other, OtherProgram),
    \+ ( sub_term(A, Program), sub_term(B, OtherProgram),
         memberchk(A-B, [day_first-month_first, month_first-day_first]) ).

counted(Unit, From, To, Tail) :- begins(count_between(Unit, From), To, Tail).

begins(Writer, Value, Tail) :-
    call(Writer, Value, Text),
    string_concat(Text, Rest, Tail),
    \+ ( string_code(1, Rest, Code), ( char_class(Code, digit) ; Code == 0': ) ).

% A date whose parts lie in several columns.
assembled(View, Sources, Step, Moments, Cost) :-
    memo(View, assembled_dates, All, findall(date(S, T, M, C), limit(4, assembly(View, S, T, M, C)), All)),
    member(date(Sources, Step, Moments, Cost), All).

assembly(View, [Date, Time], date_at_time, Moments, 0) :-
    read_source(View, Date, Dates), read_source(View, Time, Times),
    maplist(date_at_time, Dates, Times, Moments).
assembly(View, [Year, Month, Day], date_from_parts, Moments, Cost) :-
    known_column(View, Year, Years), Years = [First|_], string_length(First, Width), memberchk(Width-Cost, [4-0, 2-2]),
    known_column(View, Month, Months), Month \== Year,
    known_column(View, Day, Days), Day \== Year, Day \== Month,
    maplist(date_from_parts, Years, Months, Days, Moments).
