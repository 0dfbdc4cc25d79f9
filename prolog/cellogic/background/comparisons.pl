:- module(cellogic_comparisons,
          [ at_least/2,                 % +Value, +Bound
            more_than/2,                % +Value, +Bound
            at_most/2,                  % +Value, +Bound
            less_than/2,                % +Value, +Bound
            during/2,                   % +Value, +Period
            period_bounds/3,            % +Period, -Start, -End
            blank/1,                    % +Value
            contains/2,                 % +Value, +Part
            contains_in_any_case/2,     % +Value, +LowerPart
            starts_with/2,              % +Value, +Prefix
            ends_with/2                 % +Value, +Suffix
          ]).
:- set_prolog_flag(optimise, true).

/** <module> Tests on the value of one cell

Learned rules call these, and the learners try them with the same definitions.
Each fails, and never throws, on a blank or a value of another type.
*/

%!  at_least(+Value, +Bound) is semidet.
%!  more_than(+Value, +Bound) is semidet.
%!  at_most(+Value, +Bound) is semidet.
%!  less_than(+Value, +Bound) is semidet.
%
%   Compare two numbers, two times, two durations, or two dates or
%   datetimes. A date stands for its midnight.

at_least(Value, Bound)  :- order(Value, Bound, Order), Order \== (<).
more_than(Value, Bound) :- order(Value, Bound, Order), Order == (>).
at_most(Value, Bound)   :- order(Value, Bound, Order), Order \== (>).
less_than(Value, Bound) :- order(Value, Bound, Order), Order == (<).

order(Value, Bound, Order) :-
    (   number(Value)
    ->  number(Bound),
        (   Value < Bound -> Order = (<)
        ;   Value > Bound -> Order = (>)
        ;   Order = (=)
        )
    ;   instant(Value, Scale, Instant),
        instant(Bound, Scale, Limit),
        compare(Order, Instant, Limit)
    ).

instant(date(Y, M, D),               calendar, at(Y, M, D, 0, 0, 0)).
instant(datetime(Y, M, D, H, Mi, S), calendar, at(Y, M, D, H, Mi, S)).
instant(time(H, M, S),               clock,    at(H, M, S)).
instant(duration(Seconds),           span,     at(Seconds)).

%!  during(+Value, +Period) is semidet.
%
%   The date or datetime lies in Period: year(Y), quarter(Y, Q),
%   month(Y, M), date(Y, M, D), or month(M) of any year.

during(Value, month(Month)) :-
    !,
    instant(Value, calendar, at(_, Month, _, _, _, _)).
during(Value, Period) :-
    period_bounds(Period, Start, End),
    at_least(Value, Start),
    less_than(Value, End).

%!  period_bounds(+Period, -Start, -End) is semidet.
%
%   Start is the first day of Period, and End the first day after it.

period_bounds(year(Y),       date(Y, 1, 1), End) :- months_later(Y, 1, 12, End).
period_bounds(quarter(Y, Q), date(Y, M, 1), End) :- M is 3*Q - 2, months_later(Y, M, 3, End).
period_bounds(month(Y, M),   date(Y, M, 1), End) :- months_later(Y, M, 1, End).
period_bounds(date(Y, M, D), date(Y, M, D), End) :-
    Next is D + 1,
    date_time_stamp(date(Y, M, Next, 0, 0, 0, 0, -, -), Stamp),
    stamp_date_time(Stamp, date(Y1, M1, D1, _, _, _, _, _, _), 0),
    End = date(Y1, M1, D1).

months_later(Y, M, Count, date(Y1, M1, 1)) :-
    Y1 is Y + (M + Count - 1) // 12,
    M1 is (M + Count - 1) mod 12 + 1.

%!  blank(+Value) is semidet.
%
%   The cell is empty.

blank('').

%!  contains(+Value, +Part) is semidet.
%!  starts_with(+Value, +Prefix) is semidet.
%!  ends_with(+Value, +Suffix) is semidet.
%
%   Value is text with this part, letter for letter.

contains(Value, Part)      :- atom(Value), sub_atom(Value, _, _, _, Part), !.
starts_with(Value, Prefix) :- atom(Value), sub_atom(Value, 0, _, _, Prefix).
ends_with(Value, Suffix)   :- atom(Value), sub_atom(Value, _, _, 0, Suffix).

%!  contains_in_any_case(+Value, +LowerPart) is semidet.
%
%   As contains/2, where LowerPart is in lower-case ASCII and Value may
%   have capitals in its place.

contains_in_any_case(Value, Part) :- atom(Value), sub_atom_icasechk(Value, _, Part).
